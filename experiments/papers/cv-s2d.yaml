# The structured decoder's table, on WikiCatSum. Set the paths, then, with a GPU:
#   ledesmith run --configfile experiments/papers/cv-s2d.yaml
preset: paper
tagger: en_core_web_sm
scoring: {engine: rouge155, baseline: cv-s2s}
datasets:
  animal:
    kind: wikicatsum
    path: corpora/wikicatsum/animal
    domain: animal
    systems: [tf-s2s, cv-s2s, cv-s2d, cv-s2d-t]
  company: {base: animal, path: corpora/wikicatsum/company, domain: company}
  film: {base: animal, path: corpora/wikicatsum/film, domain: film}
