# The laptop profile, and the rows of KG's tables that do not ship. It needs a mirror of the data.
tuning-corpora:
  models: [gpt2, bert-base-uncased]
  is_a_models: [roberta-base, EleutherAI/gpt-neo-125m, HuggingFaceTB/SmolLM2-135M-Instruct]
downstream-tasks:
  models: [gpt2, bert-base-uncased]
