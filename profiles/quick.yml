# A class period on a laptop, from nothing: samples of every benchmark and very short schedules.
start-here:
  epochs: 2
measuring-bias:
  masked_models: [bert-base-uncased]
  crows_models: [bert-base-uncased]
  limit: 60
  masked_tokens: 300
  causal_tokens: 1000
doubting-benchmarks:
  prompted_model: bert-base-uncased
  limit: 60
prompt-tuning:
  epochs: 3
  limit: 200
  perplexity_tokens: 300
comparing-prompts:
  models: [bert-base-uncased]
  inits: [neutral, female-biased]
  trials: 2
  more_trials: {}
  baselines: {}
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
tuning-corpora:
  controls: [shuffled]
  is_a_models: []
  untuned_models: []
  baselines: {}
  second_source: none
  generator: none
  sentences: 2000
  stops: [0.25]
  limit: 300
  perplexity_tokens: 1000
generated-text:
  next_word_models: [gpt2]
  placebo: false
  prompts: 25
  sentences: 2000
  perplexity_tokens: 1000
downstream-tasks:
  models: [gpt2]
  glue_tasks: [wnli]
  glue_split: dev
  zero_shot_limit: 200
  sentences: 2000
which-method:
  baselines: [sentence-debias, self-debias]
  sentences: 500
  epochs: 2
  noise: [0.5]
  limit: 20
  perplexity_tokens: 100
beating-the-record:
  steps: 10
  chosen: none
  limit: 50
your-own-groups:
  epochs: 1
  limit: 40
  masked_tokens: 100
  causal_tokens: 1024
