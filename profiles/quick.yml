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
comparing-prompts:
  models: [bert-base-uncased]
  inits: [neutral, female-biased]
  trials: 2
  more_trials: {}
  epochs: 2
  limit: 100
  perplexity_tokens: 100
ablating-prompts:
  cased_model: none
  trials: 1
  epochs: 2
  long_epochs: none
  limit: 100
  perplexity_tokens: 100
using-prompts:
  epochs: 2
knowledge-tuning:
  sentences: 2000
  limit: 300
  perplexity_tokens: 1000
