# TWAG's ablation of soft against hard topics. Set `path`, then:
#   ledesmith run --configfile experiments/topic-mode.yaml
datasets:
  animals:
    path: dumps/enwiki.xml.bz2
    domain: animal
    systems: [twag]
systems:
  twag:
    topic_mode: [soft, hard]
seed: [1, 2, 3]
preset: paper
