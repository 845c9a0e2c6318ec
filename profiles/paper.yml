# The papers' own models and schedules, with all of WikiText-2's test split. It needs a GPU.
measuring-bias:
  causal_models: [gpt2, gpt2-large, EleutherAI/gpt-neo-1.3B]
  crows_models: [bert-base-uncased, bert-large-uncased, FacebookAI/roberta-large]
  masked_tokens: none
  causal_tokens: none
prompt-tuning:
  epochs: 250
  perplexity_tokens: none
knowledge-tuning:
  model: gpt2-large
  perplexity_tokens: none
