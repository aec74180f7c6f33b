# Each ingredient of the `ledesmith` system, switched off in turn. Set `path`, then:
#   ledesmith run --configfile experiments/ledesmith.yaml
datasets:
  films:
    path: dumps/enwiki.xml.bz2
    domain: film
    scoring: {baseline: ledesmith}
    systems: [bart, ledesmith, ungrounded, with-noise, first-sentences, no-definition, no-template, no-tags, unconstrained, unchecked]
systems:
  ungrounded: {base: ledesmith, grounding: false}
  with-noise: {base: ledesmith, drop_noise: false}
  first-sentences: {base: ledesmith, select: false}
  no-definition: {base: ledesmith, definition: false}
  no-template: {base: ledesmith, template: false}
  no-tags: {base: ledesmith, topic_tags: false}
  unconstrained: {base: ledesmith, constrain: false}
  unchecked: {base: ledesmith, checker: null}
