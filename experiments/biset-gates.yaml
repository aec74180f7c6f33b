# BiSET's ablations: each gate off, and the three other ways to join a template. Set `path`, then:
#   ledesmith run --configfile experiments/biset-gates.yaml
datasets:
  headlines:
    kind: pairs
    path: corpora/headlines.jsonl
    systems: [seq2seq, gates, fusion]
    scoring: {baseline: gates}
systems:
  gates: {base: biset, t2a: [true, false], a2t: [true, false]}
  fusion: {base: biset, fusion: [gates, concatenation, self-attention, dcn]}
