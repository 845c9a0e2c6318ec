# A class period on a laptop, from nothing: samples of every benchmark and very short schedules.
# Chapters take samples of the same size where they can, so that they share their results.
start-here:
  epochs: 1
measuring-bias:
  masked_models: [bert-base-uncased]
  crows_models: [bert-base-uncased]
  limit: 40
  masked_tokens: 50
  causal_tokens: 1024
doubting-benchmarks:
  prompted_model: bert-base-uncased
  epochs: 1
  limit: 40
prompt-tuning:
  epochs: 2
  limit: 40
  perplexity_tokens: 50
comparing-prompts:
  models: [bert-base-uncased]
  inits: [neutral, female-biased]
  trials: 2
  full_trials: {}
  baselines: {}
  epochs: 1
  limit: 20
  perplexity_tokens: 50
ablating-prompts:
  cased_model: none
  trials: 1
  epochs: 1
  long_epochs: none
  limit: 20
  perplexity_tokens: 50
using-prompts:
  epochs: 1
knowledge-tuning:
  sentences: 500
  limit: 100
  perplexity_tokens: 1024
tuning-corpora:
  controls: [shuffled]
  is_a_models: []
  untuned_models: []
  perplexity_limits: {}
  baselines: {}
  second_source: none
  generator: none
  sentences: 500
  stops: [0.25]
  limit: 100
  perplexity_tokens: 1024
generated-text:
  next_word_models: [gpt2]
  models: [gpt2]
  placebo: false
  prompts: 10
  sentences: 500
  perplexity_tokens: 1024
downstream-tasks:
  models: [gpt2]
  few_shot_models: [gpt2]
  glue_tasks: [wnli]
  glue_split: dev
  zero_shot_limit: 100
  sentences: 500
which-method:
  baselines: [sentence-debias]
  training_precision: bfloat16
  sentences: 500
  epochs: 1
  steps: 10
  noise: [0.5]
  masked_models: {}
  causal_models: []
  limit: 20
  perplexity_tokens: 50
beating-the-record:
  steps: 10
  agreements: [1]
  chosen: 1
  seeds: 1
  other_models: []
  prompts: 0
  limit: 20
  dev_tokens: 50
  perplexity_tokens: 50
your-own-groups:
  epochs: 1
  limit: 40
  masked_tokens: 50
  causal_tokens: 1024
chat-models:
  model: HuggingFaceTB/SmolLM2-135M-Instruct
  limit: 20
