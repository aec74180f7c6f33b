# Re3Sum's tables, on Gigaword. Set `path`, then, with a GPU:
#   ledesmith run --configfile experiments/papers/re3sum.yaml
preset: paper
retrieval: {engine: bm25s}  # quicker than Lucene; its index takes about 3.5 GB to build
tagger: en_core_web_sm
scoring: {engine: rouge155, baseline: seq2seq}
datasets:
  gigaword:
    kind: pairs
    path: corpora/gigaword
    systems: [abs-plus, ras-elman, feats2s, luong-nmt, seq2seq, ftsum, re3sum]
systems:
  re3sum: {template: [rerank, random, first, max, optimal], rewrite: [true, false]}
