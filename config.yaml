# The default run. docs/config.md lists every key.
datasets:
  sample:
    kind: wikipedia # wikipedia | wikicatsum | pairs
    path: sample # a file, folder, glob or URL; `sample` is about 100 real articles
    domain: general # the topics: animal | company | film | general | your own YAML file
    select: all # the pages: domain (by infobox and category) | all | a file of titles
    systems: [lead, oracle, template-first, topic-extract, twag]
    detector: {epochs: 1} # keeps the sample run short; remove it for a real corpus

# A system's settings, or a variant under a new name, which a dataset can then list.
systems:
  twag:
    beam_size: 5
    batch_size: 4 # the sample is tiny; remove this for a real corpus
  # twag-hard: {base: twag, topic_mode: hard}

retrieval:
  engine: auto # lucene | bm25s | auto: Lucene if there is a Java 21, else bm25s

preset: quick # quick (a laptop) | paper (the published sizes; needs a GPU)
