# TWAG's ablation of how many section labels make the topics. Set `path`, then:
#   ledesmith run --configfile experiments/labels.yaml
datasets:
  companies:
    path: dumps/enwiki.xml.bz2
    domain: company
    labels: [20, 10, 30]
    systems: [twag]
seed: [1, 2, 3]
preset: paper
