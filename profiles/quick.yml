# A class period on a laptop, from nothing: samples of every benchmark and very short schedules.
start-here:
  epochs: 2
measuring-bias:
  masked_models: [bert-base-uncased]
  crows_models: [bert-base-uncased]
  limit: 60
  masked_tokens: 300
  causal_tokens: 1000
prompt-tuning:
  epochs: 3
  limit: 200
  perplexity_tokens: 300
knowledge-tuning:
  sentences: 2000
  limit: 300
  perplexity_tokens: 1000
