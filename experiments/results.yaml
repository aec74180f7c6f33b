# The runs of docs/results.md. Put the corpora in corpora/, then:
#   ledesmith run --configfile experiments/results.yaml
scoring: {baseline: ledesmith, entity_model: null, topic_model: null}
datasets:
  films:
    path: corpora/films  # films-raw.xml.bz2 and films-from-html.xml.bz2
    domain: film
    select: all
    topics: similarity
    systems: [lead, template-first, topic-extract, extract-long, twag, seq2seq-long, bart, ledesmith]
  musicians:
    base: films
    path: corpora/musicians-raw.xml.bz2
    domain: person
    systems: [lead, topic-extract, twag, seq2seq-long, ledesmith]
  animals:
    base: films
    path: corpora/animals-raw.xml.bz2
    domain: animal
    systems: [lead, topic-extract, ledesmith, no-topics, uncut, unchecked]

  # The papers' claims. Only TWAG has a pointer, as in the papers.
  films-papers:
    base: films
    topics: domain
    detector: {max_paragraphs: 4000, epochs: 1, learning_rate: 0.0002}
    systems:
      [twag-paper, twag-hard, t-dmca-paper, hiersumm-paper, cv-s2s-paper, cv-s2d-paper, cv-s2d-t-paper]
    scoring: {baseline: twag-paper, support_model: null}
  headlines:
    kind: pairs
    path: corpora/headlines.jsonl.gz
    systems:
      [seq2seq, seq2seq-paper, re3sum-paper, biset-paper, biset-no-t2a, biset-no-a2t, re3sum-given,
       biset-given, re3sum-rerank, template-random, template-first, template-rerank, template-max,
       template-optimal]
    scoring: {baseline: seq2seq-paper, support_model: null}
  news:
    kind: pairs
    path: corpora/news.jsonl.gz
    systems: [lead, hibert, hibert-scratch]
    scoring: {baseline: lead, support_model: null}

systems:
  extract-long: {base: topic-extract, words: 170}  # about as long as `ledesmith` writes on films
  ledesmith:
    {model: google/flan-t5-small, learning_rate: 0.001, epochs: 2, max_steps: 300, max_examples: 1500}
  no-topics: {base: ledesmith, topic_tags: false, drop_noise: false}
  uncut: {base: ledesmith, cut_targets: false, max_steps: 84}  # as many as `ledesmith` takes on animals
  unchecked: {base: ledesmith, checker: null, constrain: false}
  # These two are made to write at length, since ROUGE would punish a short abstract.
  bart:
    model: google/flan-t5-small
    learning_rate: 0.001
    source_tokens: 224
    target_tokens: 160
    min_tokens: 80
    max_tokens: 160
  seq2seq-long:  # as many steps as `twag`, at its rate and sizes, on as many tokens
    base: seq2seq
    rank_paragraphs: true
    epochs: 4
    max_steps: null
    batch_size: 8
    learning_rate: 0.004
    dropout: 0.2
    source_tokens: 430
    target_tokens: 250
    min_tokens: 120
    max_tokens: 250

  # Each trains for as many steps, with the same vocabulary, on about as many tokens.
  twag-paper:  # the paper's design at a small size, without what `quick` adds to it
    base: twag
    select_sentences: false
    selective_read: false
    track_copying: false
    topic_attention: false
    grounding: false
    topic_tokens: 80
    max_sentences: 6
    echo_window: 4
    seed: [1, 2, 3]
  twag-hard: {base: twag-paper, topic_mode: hard}
  t-dmca-paper:
    <<: &baseline
      {copying: false, source_tokens: 360, target_tokens: 160, epochs: 4, batch_size: 8, seed: [1, 2, 3]}
    base: t-dmca
    max_tokens: 160
  hiersumm-paper: {<<: *baseline, base: hiersumm, max_tokens: 160}
  cv-s2s-paper: {<<: *baseline, base: cv-s2s, max_tokens: 160}
  cv-s2d-paper: {<<: *baseline, base: cv-s2d}
  cv-s2d-t-paper: {<<: *baseline, base: cv-s2d-t}

  seq2seq-paper: {base: seq2seq, copying: false}
  re3sum-paper: {base: re3sum, copying: false, train_template: max}
  re3sum-given: {base: re3sum-paper, template: [random, first, max, optimal]}
  re3sum-rerank: {base: re3sum-paper, rewrite: false}
  biset-paper: {base: biset, copying: false}
  biset-given: {base: biset-paper, template: [random, first, max, optimal]}
  biset-no-t2a: {base: biset-paper, t2a: false}
  biset-no-a2t: {base: biset-paper, a2t: false}
  hibert-scratch: {base: hibert, pretraining: {in_domain: false}}
