# Re3Sum's and BiSET's curve of the best template against how many are retrieved. Set `path`, then:
#   ledesmith run --configfile experiments/templates.yaml
datasets:
  headlines:
    kind: pairs
    path: corpora/headlines.jsonl
    systems: [template-max]
systems:
  template-max:
    candidates: [30, 1, 5, 10, 20]
