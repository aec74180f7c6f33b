# Re3Sum's and BiSET's curves against how many templates are retrieved, and what each way of
# choosing one gives when it is rewritten. Set `path`, then:
#   ledesmith run --configfile experiments/templates.yaml
datasets:
  headlines:
    kind: pairs
    path: corpora/headlines.jsonl
    systems:
      [seq2seq, template-random, template-first, template-rerank, template-max, template-optimal, re3sum, biset]
systems:
  template-max: {candidates: [30, 1, 5, 10, 20]}
  template-rerank: {candidates: [30, 1, 5, 10, 20]}
  biset: {candidates: [30, 1, 5, 10, 20]}
  re3sum: {template: [rerank, random, first, max, optimal]}
