# BiSET's tables, on Gigaword. Set `path`, then, with a GPU:
#   ledesmith run --configfile experiments/papers/biset.yaml
preset: paper
retrieval: {engine: bm25s}  # quicker than Lucene; its index takes about 3.5 GB to build
scoring: {engine: rouge155, baseline: seq2seq}
datasets:
  gigaword:
    kind: pairs
    path: corpora/gigaword
    systems: [seq2seq, template-rerank, fusion, without-t2a, without-a2t]
systems:
  template-rerank: {candidates: [30, 1, 5, 10, 20]}
  fusion: {base: biset, fusion: [gates, concatenation, self-attention, dcn]}
  without-t2a: {base: biset, t2a: false}
  without-a2t: {base: biset, a2t: false}
