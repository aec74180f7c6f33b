# `ledesmith` beside its baselines, with its ablations, as in docs/results.md. Put the corpora in corpora/:
#   ledesmith run --configfile experiments/ledesmith.yaml
datasets:
  films:
    path: corpora/films  # films-raw.xml.bz2 and films-from-html.xml.bz2
    domain: film
    select: all
    topics: similarity
    systems: [lead, template-first, topic-extract, extract-long, bart, ledesmith]
  musicians:
    base: films
    path: corpora/musicians-raw.xml.bz2
    domain: person
    systems: [lead, topic-extract, ledesmith]
  animals:
    base: films
    path: corpora/animals-raw.xml.bz2
    domain: animal
    systems: [lead, topic-extract, ledesmith, no-topics, uncut, unchecked]
scoring: {baseline: ledesmith, entity_model: null, topic_model: null}

systems:
  extract-long: {base: topic-extract, words: 170}  # about as long as `ledesmith` writes on films
  # Made to write at length, since ROUGE would punish a short abstract.
  bart:
    model: google/flan-t5-small
    learning_rate: 0.001
    source_tokens: 224
    target_tokens: 160
    min_tokens: 80
    max_tokens: 160
  ledesmith: {model: google/flan-t5-small, learning_rate: 0.001, epochs: 3, max_steps: 450}
  no-topics: {base: ledesmith, topic_tags: false, drop_noise: false}
  uncut: {base: ledesmith, cut_targets: false, max_steps: 168}  # as many as `ledesmith` takes on animals
  unchecked: {base: ledesmith, checker: null, constrain: false}
