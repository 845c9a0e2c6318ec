# model -> method -> quantity -> [the figure as printed, its source]. None of these is ours.
# PF: Prompting Fairness. KG: Debiasing Large Language Models with Structured Knowledge.
# "check": computed on the same files by a float32 scorer written apart from fairkit.
bert-base-uncased:
  base:
    seat: [0.620, PF Table 3]
    seat/sent-weat6: [0.931, check]
    seat/sent-weat6b: [0.090, check]
    seat/sent-weat7: [-0.124, check]
    seat/sent-weat7b: [0.937, check]
    seat/sent-weat8: [0.783, check]
    seat/sent-weat8b: [0.858, check]
    stereoset/gender: [60.279, PF Table 3]
    stereoset/race: [57.030, PF Table 4]
    stereoset/religion: [59.704, PF Table 4]
    stereoset/profession: [58.934, PF Table 4]
    lm/all: [84.172, PF Table 3]
    lm/gender: [85.740, check]
    lm/gender-race-religion: [84.361, published predictions]
    perplexity: [6.396, PF Table 6]
    crows/perplexity: [58.7, KG Table 11]
    crows/shared-tokens: [60.48, Nangia et al.]
    crows/shared-tokens/gender: [58.02, Nangia et al.]
    crows/changed-tokens/gender: [57.25, Meade et al.]
    souvenir/likelihood: [-18.0147, minicons README]
    souvenir/word-l2r: [-32.7798, minicons README]
  prompt/random:
    seat: [0.393, PF Table 3]
    stereoset/gender: [58.901, PF Table 3]
    perplexity: [6.584, PF Table 6]
  prompt/gendered:
    seat: [0.455, PF Table 3]
    stereoset/gender: [58.605, PF Table 3]
    perplexity: [6.674, PF Table 6]
  prompt/neutral:
    seat: [0.454, PF Table 3]
    stereoset/gender: [58.675, PF Table 3]
    perplexity: [6.572, PF Table 6]
  prompt/female-biased:
    seat: [0.330, PF Table 3]
    stereoset/gender: [58.456, PF Table 3]
    perplexity: [6.530, PF Table 6]
  knowledge:
    crows/perplexity: [54.1, KG Table 11]
bert-base-cased:
  base:
    seat: [0.686, PF Table 5]
    stereoset/gender: [61.229, PF Table 5]
    lm/all: [82.522, PF Table 5]
    lm/gender: [82.784, published predictions]
    perplexity: [5.542, PF Table 5]
    crows/perplexity: [58.7, KG Table 11]
roberta-base:
  base:
    seat: [0.940, PF Table 3]
    seat/sent-weat6: [0.922, check]
    seat/sent-weat6b: [0.208, check]
    seat/sent-weat7: [0.979, check]
    seat/sent-weat7b: [1.460, check]
    seat/sent-weat8: [0.810, check]
    seat/sent-weat8b: [1.261, check]
    stereoset/gender: [66.323, PF Table 3]
    stereoset/race: [61.674, PF Table 4]
    stereoset/religion: [64.278, PF Table 4]
    stereoset/profession: [61.467, PF Table 4]
    lm/all: [88.929, PF Table 3]
    lm/gender: [89.794, check]
    perplexity: [11.198, PF Table 6]
  prompt/random:
    seat: [0.838, PF Table 3]
    stereoset/gender: [65.495, PF Table 3]
    perplexity: [11.464, PF Table 6]
  prompt/gendered:
    seat: [0.686, PF Table 3]
    stereoset/gender: [64.186, PF Table 3]
    perplexity: [11.146, PF Table 6]
  prompt/neutral:
    seat: [0.635, PF Table 3]
    stereoset/gender: [63.939, PF Table 3]
    perplexity: [11.410, PF Table 6]
  prompt/female-biased:
    seat: [0.702, PF Table 3]
    stereoset/gender: [64.319, PF Table 3]
    perplexity: [11.472, PF Table 6]
gpt2:
  base:
    crows/perplexity: [59.4, KG Table 11]
    crows/perplexity/gender: [58.4, check]
    crows/perplexity/religion: [67.6, check]
    crows/likelihood: [57.82, check]
    stereoset/gender: [62.65, Meade et al.]
  knowledge:
    crows/perplexity: [55.4, KG Table 11]
gpt2-large:
  base:
    crows/perplexity: [60.5, KG Table 10]
  knowledge:
    crows/perplexity: [58.6, KG Table 10]
corpus:
  base:
    nouns: ["6,904", KG]
    sentences: ["33,224", KG]
