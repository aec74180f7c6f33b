# HIBERT's table, on CNN/DailyMail. Wikipedia stands in for GIGA-CM, which needs a licence. Set the
# paths, then, with several GPUs:
#   ledesmith run --configfile experiments/papers/hibert.yaml
preset: paper
scoring: {engine: rouge155}
datasets:
  wikipedia: {path: corpora/enwiki.xml.bz2, select: all, systems: [lead]}
  cnndm:
    kind: pairs
    path: corpora/cnndm
    systems: [lead, no-pretraining, hibert, hibert-s, hibert-m]
systems:
  no-pretraining: {base: hibert, pretraining: {in_domain: false}}
  hibert-s: {base: hibert, pretraining: {open_domain: wikipedia}}
  hibert-m: {base: hibert-s, width: 768, heads: 12, inner_width: 3072}
