# TWAG's table, on WikiCatSum. Set the paths, then, with a GPU:
#   ledesmith run --configfile experiments/papers/twag.yaml
preset: paper
tagger: en_core_web_sm
scoring: {engine: rouge155, baseline: twag}
datasets:
  animal:
    kind: wikicatsum
    path: corpora/wikicatsum/animal
    domain: animal
    systems: [t-dmca, cv-s2d-t, hiersumm, bart, twag]
  company: {base: animal, path: corpora/wikicatsum/company, domain: company}
  film: {base: animal, path: corpora/wikicatsum/film, domain: film}
systems:
  twag: {word_vectors: glove-wiki-gigaword-300}
