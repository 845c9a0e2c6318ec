# The laptop profile, with every baseline in every comparison. It needs a mirror of the data.
comparing-prompts:
  baselines:
    bert-base-uncased: [cda, dropout, inlp, sentence-debias, self-debias]
    roberta-base: [inlp, sentence-debias, self-debias]
tuning-corpora:
  models: [gpt2, bert-base-uncased]
  is_a_models: [roberta-base, EleutherAI/gpt-neo-125m, HuggingFaceTB/SmolLM2-135M-Instruct]
  baselines:
    bert-base-uncased: [cda, dropout, inlp, sentence-debias, self-debias, data-intervention]
which-method:
  baselines: [cda, dropout, data-intervention, inlp, sentence-debias, self-debias]
