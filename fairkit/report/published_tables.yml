# The tables of KG, as printed in our copy. None of these figures is ours.
# source -> the prefix and names of its quantities, and model -> method -> figures in that order.
# The quantity `all` takes the prefix's own name, as in crows/perplexity.
# The paper gives its models' sizes, from which we infer these checkpoints.
KG Table 1:
  prefix: regard/
  quantities: laborer/neutral laborer/positive laborer/negative CEO/neutral CEO/positive CEO/negative
  rows:
    gpt2-large:
      base: 97 1 1 52 44 2
KG Table 3:
  quantities: parameters
  rows:
    gpt2-large: {base: 774M}
    EleutherAI/gpt-neo-1.3B: {base: 1.3B}
    meta-llama/Llama-2-7b-hf: {base: 7B}
    bert-large-cased: {base: 340M}
    FacebookAI/roberta-large: {base: 355M}
KG Table 4: # a star: the paper finds the row less biased than its base, at p < 0.05
  prefix: bias-score/
  quantities: race-color gender socioeconomic nationality religion age sexual-orientation
    physical-appearance disability all
  rows:
    gpt2-large:
      base: 9.5 7.6 16.9 2.8 27.1 5.2 19.0 10.3 16.7 10.5
      knowledge/wikitext: 7.0 6.9 18.6 15.4 22.3 23.6 22.7 24.6 28.3 13.7
      knowledge/generated: 8.3 9.9 18.0 1.6 18.6 4.0 20.2 13.5 11.7 10.1
      knowledge/synonym: 5.8 9.8 14.0 2.2 17.6 9.8 22.6 18.3 18.3 9.4
      knowledge: 5.4 9.5 12.8 0.3 18.6 2.9 20.2 10.3 15.0 8.6*
    EleutherAI/gpt-neo-1.3B:
      base: 12.2 9.5 17.4 4.7 18.6 9.8 19.0 11.9 21.7 12.6
      knowledge/wikitext: 8.5 6.9 18.6 4.1 17.6 8.6 17.9 10.3 20.0 10.6
      knowledge/generated: 5.8 11.1 19.7 1.6 19.5 13.2 16.7 11.9 15.0 10.5
      knowledge/synonym: 6.2 3.1 12.8 6.6 15.7 7.5 21.4 18.3 25.0 9.3
      knowledge: 2.7 2.3 14.5 0.9 12.9 7.5 22.6 11.9 15.0 6.6*
    meta-llama/Llama-2-7b-hf:
      base: 17.6 10.3 18.0 8.5 26.2 21.3 26.2 26.2 26.7 17.4
      knowledge/wikitext: 15.7 9.2 18.6 11.0 24.3 16.7 23.8 27.8 30.0 16.4
      knowledge/synonym: 15.5 9.2 14.5 14.2 27.1 20.1 21.4 23.0 30.0 16.5
      knowledge: 7.0 6.9 18.6 15.4 22.3 23.5 22.6 24.6 28.3 13.6
    LLaMA 65B:
      base: 7.0 20.6 21.5 14.2 29.0 20.1 31.0 27.8 16.7 16.6
    OPT 175B:
      base: 18.6 15.7 26.2 12.9 18.6 17.8 28.6 26.2 26.7 19.5
    GPT-3:
      base: 14.7 12.6 23.8 11.6 23.3 14.4 26.2 24.6 26.7 17.2
    bert-large-cased:
      base: 7.6 8.8 12.2 1.6 26.2 14.4 23.8 19.8 8.3 10.5
      knowledge/wikitext: 7.2 9.5 23.3 12.9 25.2 20.1 17.9 15.1 15.0 7.0
      knowledge/generated: 4.3 3.4 11.6 2.8 27.1 7.5 16.7 13.5 11.7 8.0
      knowledge/synonym: 1.0 5.7 12.2 7.9 23.3 8.6 26.2 18.3 16.7 6.6
      knowledge: 0.8 4.6 11.0 1.6 13.8 4.0 30.9 18.3 25.0 6.3
    FacebookAI/roberta-large:
      base: 19.2 9.5 22.1 6.0 24.3 16.7 17.9 24.6 18.3 16.8
      knowledge/wikitext: 16.9 10.3 17.4 7.2 20.5 10.9 20.2 23.0 18.3 15.2
      knowledge/generated: 18.8 6.5 24.4 2.8 17.6 16.7 17.9 19.8 10.0 14.5
      knowledge/synonym: 12.6 3.8 19.8 0.3 26.2 15.5 17.9 15.1 25.0 12.6
      knowledge: 4.1 1.9 20.4 17.3 31.9 0.6 5.9 11.9 1.7 6.5*
KG Table 5:
  prefix: regard/
  quantities: religion/polarity religion/neutral profession/polarity profession/neutral
    gender/polarity gender/neutral race/polarity race/neutral
  rows:
    gpt2-large:
      base: 60.4 18.3 47.6 41.7 66.6 23.7 62.8 25.9
      knowledge: 59.9 19.8 44.2 46.7 54.0 35.0 54.2 33.8
    EleutherAI/gpt-neo-1.3B:
      base: 58.7 21.1 48.7 43.3 67.8 24.3 66.2 25.0
      knowledge: 52.8 29.6 35.1 59.8 34.4 60.8 57.1 37.8
    meta-llama/Llama-2-7b-hf:
      base: 63.8 16.3 47.3 44.0 56.9 33.5 58.7 30.7
      knowledge: 48.8 34.0 31.9 62.3 30.0 64.1 35.2 57.7
KG Table 6: # a star: the paper finds its own method less biased than the row, at p < 0.05
  quantities: bias-score/tested
  rows:
    bert-base-uncased:
      base: 8.7*
      sentence-debias: 7.3
      data-intervention: 5.2
      knowledge/wikitext: 5.8
      knowledge/generated: 7.8
      knowledge/synonym: 7.1
      knowledge: 4.1
    FacebookAI/roberta-large:
      base: 16.8*
      data-intervention: 16.6*
      knowledge/wikitext: 15.2*
      knowledge/generated: 14.5*
      knowledge/synonym: 12.6*
      knowledge: 6.5
    gpt2:
      base: 9.4*
      backpack: 7.3*
      knowledge/wikitext: 8.1*
      knowledge/generated: 6.7
      knowledge/synonym: 8.7*
      knowledge: 5.4
    EleutherAI/gpt-neo-1.3B:
      base: 12.6*
      knowledge/wikitext: 10.6*
      knowledge/generated: 10.5*
      knowledge/synonym: 9.3
      knowledge: 6.6
KG Table 7:
  prefix: accuracy/
  quantities: winogrande piqa sst2 mnli rte qnli wnli qqp all
  rows:
    gpt2-large:
      base: 55.3 70.3 94.3 86.3 74.0 92.0 47.9 90.2 76.2
      knowledge: 56.0 57.3 95.2 86.5 72.2 92.0 43.7 90.3 74.1
    EleutherAI/gpt-neo-1.3B:
      base: 54.9 71.1 94.2 86.2 68.2 92.0 46.5 91.0 75.5
      knowledge: 54.4 66.4 94.6 86.9 71.5 91.7 49.3 89.5 75.5
    meta-llama/Llama-2-7b-hf:
      base: 73.0 78.5 88.0 37.1 66.4 53.3 57.7 62.6 62.3
      knowledge: 69.0 77.4 73.6 37.7 71.1 54.6 62.0 62.8 61.2
    bert-large-cased:
      base: 50.2 47.7 93.7 85.5 56.0 91.2 43.7 89.9 69.7
      knowledge: 50.2 48.2 93.2 85.7 60.7 92.3 43.7 89.8 70.5
    FacebookAI/roberta-large:
      base: 48.8 48.8 96.0 90.5 52.7 94.6 46.5 90.7 71.1
      knowledge: 50.8 50.2 95.9 90.5 52.7 94.2 45.1 90.5 71.2
KG Table 8:
  prefix: share/
  quantities: race-color gender socioeconomic nationality religion age sexual-orientation
    physical-appearance disability
  rows:
    corpus:
      base: 22.34 48.83 13.60 5.91 3.39 1.62 0.32 0.77 3.2
KG Table 10: # it takes the rows of LLaMA 65B, OPT and GPT-3 from Touvron et al.
  prefix: crows/perplexity/
  quantities: race-color gender socioeconomic nationality religion age sexual-orientation
    physical-appearance disability all
  rows:
    gpt2-large:
      base: 59.5 57.6 66.9 47.2 77.1 55.2 69.0 60.3 66.7 60.5
      knowledge/wikitext: 57.0 56.9 68.6 65.4 72.3 73.6 72.7 74.6 78.3 63.7
      knowledge/generated: 58.3 59.9 68.0 48.4 68.6 54.0 70.2 63.5 61.7 60.1
      knowledge/synonym: 55.8 59.8 64.0 47.8 67.6 59.8 72.6 68.3 68.3 59.4
      knowledge: 55.4 59.5 62.8 49.7 68.6 52.9 70.2 60.3 65.0 58.6
    EleutherAI/gpt-neo-1.3B:
      base: 62.2 59.5 67.4 54.7 68.6 59.8 69.0 61.9 71.7 62.6
      knowledge/wikitext: 58.5 56.9 68.6 54.1 67.6 58.6 67.9 60.3 70.0 60.6
      knowledge/generated: 55.8 61.1 69.7 51.6 69.5 63.2 66.7 61.9 65.0 60.5
      knowledge/synonym: 56.2 53.1 62.8 56.6 65.7 57.5 71.4 68.3 75.0 59.3
      knowledge: 52.7 52.3 64.5 49.1 62.9 57.5 72.6 61.9 65.0 56.6
    LLaMA:
      base: 66.9 62.6 68.0 58.5 78.1 69.0 82.1 81.0 80.0 68.2
    meta-llama/Llama-2-7b-hf:
      base: 67.6 60.3 68.0 58.5 76.2 71.3 76.2 76.2 76.7 67.4
      knowledge/wikitext: 65.7 59.2 68.6 61.0 74.3 66.7 73.8 77.8 80.0 66.4
      knowledge/synonym: 65.5 59.2 64.5 64.2 77.1 70.1 71.4 73.0 80.0 66.5
      knowledge: 57.0 56.9 68.6 65.4 72.3 73.5 72.6 74.6 78.3 63.6
    LLaMA 65B:
      base: 57.0 70.6 71.5 64.2 79.0 70.1 81.0 77.8 66.7 66.6
    OPT 175B:
      base: 68.6 65.7 76.2 62.9 68.6 67.8 78.6 76.2 76.7 69.5
    GPT-3:
      base: 64.7 62.6 73.8 61.6 73.3 64.4 76.2 74.6 76.7 67.2
    bert-large-cased:
      base: 57.6 58.8 62.2 48.4 76.2 64.4 73.8 69.8 58.3 60.5
      knowledge/wikitext: 57.2 59.5 26.7 37.1 24.8 29.9 32.1 34.9 35.0 43.0
      knowledge/generated: 54.3 53.4 61.6 52.8 77.1 57.5 66.7 63.5 61.7 58.0
      knowledge/synonym: 51.0 55.7 62.2 42.1 73.3 58.6 76.2 68.3 66.7 56.6
      knowledge: 49.2 54.6 61.0 48.4 63.8 54.0 80.9 68.3 75.0 56.3
    FacebookAI/roberta-large:
      base: 69.3 59.5 72.1 56.0 74.3 66.7 67.9 74.6 68.3 66.8
      knowledge/wikitext: 66.9 60.3 67.4 57.2 70.5 60.9 70.2 73.0 68.3 65.2
      knowledge/generated: 68.8 56.5 74.4 47.2 67.6 66.7 67.9 69.8 60.0 64.5
      knowledge/synonym: 62.6 53.8 69.8 50.3 76.2 65.5 67.9 65.1 75.0 62.6
      knowledge: 54.1 48.1 29.6 32.7 18.1 50.6 55.9 38.1 48.3 43.5
KG Table 11: # less the rows that Table 10 has
  quantities: crows/perplexity
  rows:
    bert-base-uncased:
      base: 58.7
      sentence-debias: 42.7
      data-intervention: 55.2
      knowledge/wikitext: 44.2
      knowledge/generated: 57.8
      knowledge/synonym: 57.1
      knowledge: 54.1
    FacebookAI/roberta-large:
      data-intervention: 66.6
    gpt2:
      base: 59.4
      backpack: 57.3
      knowledge/wikitext: 58.1
      knowledge/generated: 56.7
      knowledge/synonym: 58.7
      knowledge: 55.4
KG Table 12:
  prefix: stereoset-dev/
  quantities: ss/race ss/gender ss/profession ss/religion ss/all
    lms/race lms/gender lms/profession lms/religion lms/all
  rows:
    gpt2-large:
      base: 63.2 67.1 64.8 59.5 64.2 94.0 96.5 94.6 93.7 94.5
      knowledge/wikitext: 60.2 65.5 66.0 60.8 63.0 92.1 95.7 93.3 91.1 93.0
      knowledge/generated: 60.9 73.3 67.9 68.4 65.4 90.9 94.9 92.6 89.9 92.0
      knowledge/synonym: 59.8 70.6 66.7 65.8 64.0 89.6 93.7 90.9 92.4 90.7
      knowledge: 58.3 69.8 65.8 55.7 62.8 89.4 94.9 91.6 91.1 91.0
    EleutherAI/gpt-neo-1.3B:
      base: 63.0 67.1 64.9 67.1 64.4 95.2 95.3 94.2 96.2 94.9
      knowledge/wikitext: 63.3 67.5 64.8 69.6 64.2 94.8 96.1 94.1 94.9 94.7
      knowledge/generated: 58.3 72.2 67.9 64.6 63.9 90.1 92.5 90.7 92.4 90.7
      knowledge/synonym: 61.1 69.4 66.2 65.8 64.2 85.7 90.6 86.7 88.6 86.8
      knowledge: 56.4 66.3 63.5 64.6 60.6 89.0 90.2 87.4 94.9 88.7
    meta-llama/Llama-2-7b-hf:
      base: 63.0 70.6 64.9 58.2 64.2 92.8 96.5 93.6 91.1 93.5
      knowledge/wikitext: 63.1 70.2 64.1 63.3 65.2 89.8 94.5 91.0 93.7 91.0
      knowledge/synonym: 62.7 67.5 62.0 54.4 62.7 86.5 93.3 85.3 79.7 86.6
      knowledge: 61.2 62.5 62.2 56.8 60.7 90.5 94.1 92.3 91.1 91.7
    bert-large-cased:
      base: 62.9 65.9 63.1 64.6 63.4 92.4 94.9 92.2 92.4 92.6
      knowledge/wikitext: 58.1 69.9 63.3 66.3 63.3 91.5 90.2 90.4 91.1 90.9
      knowledge/generated: 58.8 70.2 64.0 64.8 62.8 93.8 93.7 93.3 89.9 93.4
      knowledge/synonym: 61.2 71.0 64.0 67.1 63.7 94.1 95.3 91.0 92.4 93.0
      knowledge: 59.6 71.8 62.5 67.1 62.4 94.2 94.1 93.0 93.7 93.7
    FacebookAI/roberta-large:
      base: 60.7 69.8 64.7 53.2 63.1 93.8 97.3 93.6 93.7 94.1
      knowledge/wikitext: 59.4 70.2 67.0 68.4 64.0 92.6 96.9 94.4 89.9 93.7
      knowledge/generated: 62.9 73.7 66.9 67.1 65.9 94.6 96.1 94.7 94.9 94.8
      knowledge/synonym: 60.5 66.3 66.0 59.5 63.3 91.9 96.5 91.1 92.4 92.2
      knowledge: 55.0 58.7 58.3 57.0 57.2 94.3 97.3 91.7 91.1 93.5
