# One writer for any subject. Put dumps on many kinds of subject in corpora/mixed/, then:
#   ledesmith run --configfile experiments/any-subject.yaml results/mixed/ledesmith/model
#   ledesmith summarize PATH --title SUBJECT --model results/mixed/ledesmith/model
datasets:
  mixed:
    path: corpora/mixed
    select: all
    examples: {share: 0.12}  # keeps a run on two cores short; raise it with a GPU
    systems: [ledesmith]
systems:
  ledesmith:
    model: google/flan-t5-small
    learning_rate: 0.001
    without_infobox: 0.5
    topic_tags: false  # no one set of topics suits every subject
    drop_noise: false
