# The laptop profile, with Self-Debias on all the CrowS pairs too. It needs a mirror of the data.
tuning-corpora:
  models: [gpt2, bert-base-uncased]
  is_a_models: [roberta-base, EleutherAI/gpt-neo-125m, HuggingFaceTB/SmolLM2-135M-Instruct]
  baselines:
    bert-base-uncased: [sentence-debias, data-intervention, cda, dropout, inlp, self-debias]
