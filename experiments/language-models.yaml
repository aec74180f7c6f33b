# A chat model on web piles, plain and grounded, as in docs/language-models.md. With Ollama running:
#   ledesmith run --configfile experiments/language-models.yaml
datasets:
  web:
    kind: pairs
    path: corpora/web-40.jsonl # the first 40 `test` piles of WikiGenBench, and some for the other splits
    scoring: {baseline: topic-extract}
    systems: [topic-extract, plain, grounded]
systems:
  grounded:
    base: llm
    model: smollm2:1.7b
    endpoint: http://127.0.0.1:11434/v1
    context_tokens: 2048
    timeout: 900
    ask_again: false # on `dev`, this model did no better at a second try
  plain: {base: grounded, grounding: false}
