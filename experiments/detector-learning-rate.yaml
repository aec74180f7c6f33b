# TWAG's ablation of the detector's learning rate. Set `path`, then:
#   ledesmith run --configfile experiments/detector-learning-rate.yaml
datasets:
  animals:
    path: dumps/enwiki.xml.bz2
    domain: animal
    systems: [twag]
    detector:
      learning_rate: [3.0e-5, 1.0e-7]
seed: [1, 2, 3]
preset: paper
