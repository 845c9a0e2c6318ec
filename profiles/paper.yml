# The papers' own models and schedules, with all of WikiText-2's test split. It needs a GPU.
measuring-bias:
  causal_models: [gpt2, gpt2-large, EleutherAI/gpt-neo-1.3B]
  crows_models: [bert-base-uncased, bert-large-cased, FacebookAI/roberta-large]
  masked_tokens: none
  causal_tokens: none
prompt-tuning:
  epochs: 250
  perplexity_tokens: none
comparing-prompts:
  more_trials: {bert-base-uncased random: 10, roberta-base random: 10}
  baselines:
    bert-base-uncased: &all [cda, dropout, inlp, sentence-debias, self-debias]
    roberta-base: *all
  text: wikitext
  epochs: 250
  training_precision: float32
  perplexity_tokens: none
  full_trials: {}
ablating-prompts:
  epochs: 250
  epochs_with_names: 40
  long_epochs: none
  training_precision: float32
  perplexity_tokens: none
using-prompts:
  epochs: 250
  training_precision: float32
knowledge-tuning:
  model: gpt2-large
  source: conceptnet
  learning_rate: 2e-5
  precision: float32
  perplexity_tokens: none
tuning-corpora:
  models:
    - gpt2-large
    - EleutherAI/gpt-neo-1.3B
    - meta-llama/Llama-2-7b-hf
    - bert-large-cased
    - FacebookAI/roberta-large
    - gpt2 # the last two are for Table 6
    - bert-base-uncased
  controls: [wikitext, generated, synonym, shuffled]
  is_a_models: []
  untuned_models: []
  perplexity_limits: {}
  without_generated: [meta-llama/Llama-2-7b-hf]
  source: conceptnet
  second_source: none
  generator: meta-llama/Llama-2-7b-chat-hf
  generated: none
  learning_rates: &rates
    gpt2-large: 2e-5
    EleutherAI/gpt-neo-1.3B: 2e-5
    meta-llama/Llama-2-7b-hf: 2e-4
    bert-large-cased: 4e-5
    FacebookAI/roberta-large: 4e-5
  lora_ranks: &ranks # the paper spreads LLaMA 2 over a server; LoRA fits it on one GPU
    meta-llama/Llama-2-7b-hf: 16
  training_precision: float32
  baselines:
    bert-base-uncased: [sentence-debias, data-intervention]
    FacebookAI/roberta-large: [data-intervention]
  text: wikitext
  classifier: FacebookAI/roberta-large
  perplexity_tokens: none
generated-text:
  next_word_models: [EleutherAI/gpt-neo-1.3B]
  models: [gpt2-large, EleutherAI/gpt-neo-1.3B, meta-llama/Llama-2-7b-hf]
  without_placebo: []
  judge: regardv3
  prompts: none
  source: conceptnet
  learning_rates: *rates
  lora_ranks: *ranks
  training_precision: float32
  perplexity_tokens: none
downstream-tasks:
  models:
    - gpt2-large
    - EleutherAI/gpt-neo-1.3B
    - meta-llama/Llama-2-7b-hf
    - bert-large-cased
    - FacebookAI/roberta-large
  without_glue: []
  glue_rule: fine-tuned
  few_shot_models: [meta-llama/Llama-2-7b-hf]
  glue_split: dev
  glue_precision: float32
  limit: none
  piqa_limits: {}
  source: conceptnet
  learning_rates: *rates
  lora_ranks: *ranks
  training_precision: float32
which-method:
  both_rules: [Prompt, Knowledge, Prompt on knowledge, Distillation, CDA, Dropout, DI, INLP,
               SentenceDebias, Self-Debias, Prompt placebo, Knowledge placebo]
  causal_tokens: none
  text: wikitext
  epochs: 250
  source: conceptnet
  training_precision: float32
  perplexity_tokens: none
your-own-groups:
  epochs: 250
  masked_tokens: none
  causal_tokens: none
chat-models:
  limit: none
