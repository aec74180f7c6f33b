# The runs of docs/results.md. Put the corpora in corpora/, then:
#   ledesmith run --configfile experiments/results.yaml
tagger: en_core_web_sm
datasets:
  animals:
    path: corpora/animals.xml.bz2
    domain: animal
    select: all
    systems:
      [lead, title-lead, lexrank, topic-extract, oracle, template-random, template-first, template-max,
       template-optimal, twag, ledesmith]
    scoring: {baseline: title-lead}
  companies: {base: animals, path: corpora/companies.xml.bz2, domain: company}
  films:
    base: animals
    path: corpora/films.xml.bz2
    domain: film
    systems:
      [lead, title-lead, lexrank, topic-extract, oracle, template-random, template-first, template-max,
       template-optimal, twag, seq2seq-long, cv-s2s, cv-s2d, cv-s2d-t, tf-s2s, t-dmca,
       hiersumm, bart, ledesmith, ledesmith-ungrounded]
    scoring: {baseline: twag}

  # TWAG's ablations
  modes:
    base: animals
    systems: [twag-seeds, twag-hard]
    scoring: {baseline: twag-seeds, support_model: null, entity_model: null, topic_model: null}
  labels: {base: modes, labels: [20, 10, 30], systems: [twag-seeds]}
  rates: {base: modes, detector: {learning_rate: [1.0e-4, 1.0e-7]}, systems: [twag-seeds]}

  headlines:
    kind: pairs
    path: corpora/headlines.jsonl.gz
    systems:
      [seq2seq, re3sum, biset, biset-no-t2a, biset-no-a2t, luong-nmt, ras-elman, abs-plus, feats2s, ftsum,
       template-random, template-first, template-rerank, template-max, template-optimal]
    scoring: {baseline: seq2seq, support_model: null, topic_model: null}
  news:
    kind: pairs
    path: corpora/news.jsonl.gz
    systems: [lead, hibert, hibert-scratch]
    scoring: {support_model: null, entity_model: null, topic_model: null}

systems:
  bart: {model: google/flan-t5-small, learning_rate: 0.001}
  ledesmith: {design: whole, model: google/flan-t5-small, learning_rate: 0.001}
  ledesmith-ungrounded: {base: ledesmith, grounding: false}
  twag:  # the paper's design at a small size, without what `quick` adds to it
    select_sentences: false
    track_copying: false
    topic_attention: false
    topic_input: false
    grounding: false
    width: 192
    embedding_width: 128
    attention_width: 48
    dropout: 0.3
    vocabulary_size: 2500
    max_sentences: 6
    epochs: 7
    batch_size: 16
    learning_rate: 0.002
    echo_window: 4  # as the other word-level systems have it
  twag-seeds: {base: twag, seed: [1, 2, 3]}
  twag-hard: {base: twag-seeds, topic_mode: hard}
  # Trained as the other document systems are, since its own defaults suit headlines.
  seq2seq-long: {base: seq2seq, rank_paragraphs: true, epochs: 6, batch_size: 16, learning_rate: 0.002}
  biset-no-t2a: {base: biset, t2a: false}
  biset-no-a2t: {base: biset, a2t: false}
  hibert-scratch: {base: hibert, pretraining: {in_domain: false}}
