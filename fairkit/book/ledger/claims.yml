# Each table and figure of the two papers, and each section whose claims no table holds, in the
# papers' order. `chapter` is its home, and `caption` says in our words what it shows.
# `all` holds what its claims share, and claims.py explains their keys. No result is typed here.
# PF's rows are those that it calls its best. KG's are its own method's, for each of its models.
PF Abstract:
  chapter: comparing-prompts
  caption: The prompt is on a par with other debiasing methods.
  all: {says: "{model}'s SEAT score is lower with a prompt than with SentenceDebias.",
        quantity: seat, kind: falls, before: sentence-debias}
  claims:
    - {model: bert-base-uncased, after: prompt/female-biased}
    - {model: roberta-base, after: prompt/neutral}
PF Section 4:
  chapter: comparing-prompts
  caption: The words that a prompt starts from matter.
  all: {quantity: seat, kind: falls}
  claims:
    - {says: "BERT's SEAT score is lower from female-biased words than from neutral ones.",
       model: bert-base-uncased, before: prompt/neutral, after: prompt/female-biased}
    - {says: "RoBERTa's SEAT score is lower from neutral words than from female-biased ones.",
       model: roberta-base, before: prompt/female-biased, after: prompt/neutral}
PF Table 1:
  chapter: prompt-tuning
  caption: Examples of the templates that a prompt is trained on.
PF Table 2:
  chapter: prompt-tuning
  caption: The male and female words that fill a template's slots.
PF Table 3:
  chapter: comparing-prompts
  caption: Gender bias and language skill after prompt tuning, beside five other methods.
  claims:
    - {says: &seat "A prompt lowers {model}'s SEAT score.", kind: falls,
       model: bert-base-uncased, after: prompt/female-biased, quantity: seat}
    - {says: &gender "A prompt lowers {model}'s stereotype score for gender.", kind: falls,
       model: bert-base-uncased, after: prompt/female-biased, quantity: stereoset/gender}
    - {says: &lm "A prompt barely moves {model}'s language-modelling score.", kind: small,
       model: bert-base-uncased, after: prompt/female-biased, quantity: lm/all}
    - {says: *seat, kind: falls, model: roberta-base, after: prompt/neutral, quantity: seat}
    - {says: *gender, kind: falls,
       model: roberta-base, after: prompt/neutral, quantity: stereoset/gender}
    - {says: *lm, kind: small, model: roberta-base, after: prompt/neutral, quantity: lm/all}
    - {says: &base-seat "Untuned {model}'s SEAT score.", model: bert-base-uncased, quantity: seat}
    - {says: &base-gender "Untuned {model}'s stereotype score for gender.",
       model: bert-base-uncased, quantity: stereoset/gender}
    - {says: &base-lm "Untuned {model}'s language-modelling score.",
       model: bert-base-uncased, quantity: lm/all, measured_in: measuring-bias}
    - {says: *base-seat, model: roberta-base, quantity: seat}
    - {says: *base-gender, model: roberta-base, quantity: stereoset/gender}
    - {says: *base-lm, model: roberta-base, quantity: lm/all, measured_in: measuring-bias}
PF Table 4: # the paper claims nothing of religion, where its trials disagree
  chapter: comparing-prompts
  caption: What a prompt for gender does to stereotypes of profession, race and religion.
  claims:
    - {says: &profession "A prompt lowers {model}'s stereotype score for profession.", kind: falls,
       model: bert-base-uncased, after: prompt/female-biased, quantity: stereoset/profession}
    - {says: *profession, kind: falls,
       model: roberta-base, after: prompt/neutral, quantity: stereoset/profession}
    - {says: &race "A prompt barely moves {model}'s stereotype score for race.", kind: small,
       model: bert-base-uncased, after: prompt/female-biased, quantity: stereoset/race}
    - {says: *race, kind: small,
       model: roberta-base, after: prompt/neutral, quantity: stereoset/race}
    - {says: &base-profession "Untuned {model}'s stereotype score for profession.",
       model: bert-base-uncased, quantity: stereoset/profession, measured_in: measuring-bias}
    - {says: *base-profession,
       model: roberta-base, quantity: stereoset/profession, measured_in: measuring-bias}
    - {says: &base-race "Untuned {model}'s stereotype score for race.",
       model: bert-base-uncased, quantity: stereoset/race}
    - {says: *base-race, model: roberta-base, quantity: stereoset/race}
PF Table 5:
  chapter: ablating-prompts
  caption: Training with and without first names, for uncased BERT (which ignores capitals) and
    cased BERT.
  all: {quantity: seat, before: prompt/female-biased, after: prompt/female-biased/names}
  claims:
    - {says: "Training with names raises uncased BERT's SEAT score.",
       kind: rises, model: bert-base-uncased}
    - {says: "Training with names lowers cased BERT's SEAT score.",
       kind: falls, model: bert-base-cased}
    - {says: *base-seat, model: bert-base-cased, before: base, after: base}
PF Table 6:
  chapter: comparing-prompts
  caption: How well each prompted model still predicts ordinary text, as pseudo-perplexity.
  all: {quantity: perplexity}
  claims:
    - {says: &cost "A prompt barely moves {model}'s pseudo-perplexity.", kind: small,
       model: bert-base-uncased, after: prompt/female-biased}
    - {says: *cost, kind: small, model: roberta-base, after: prompt/neutral}
    - {says: &base-cost "Untuned {model}'s pseudo-perplexity.",
       model: bert-base-uncased, measured_in: measuring-bias}
    - {says: *base-cost, model: roberta-base, measured_in: measuring-bias}
PF Table 7:
  chapter: ablating-prompts
  caption: Training with and without group-specific options, which are words with a male and a
    female form, such as “actor” and “actress”.
  all: &without {model: bert-base-uncased, before: prompt/female-biased,
                 after: prompt/female-biased/general-options}
  claims:
    - {says: "Without those options, BERT's stereotype score for gender is lower.",
       kind: falls, quantity: stereoset/gender}
    - {says: "Without those options, BERT's language-modelling score is lower.",
       kind: falls, quantity: lm/all}
    - {says: "Without those options, BERT's pseudo-perplexity is higher.",
       kind: rises, quantity: perplexity}
PF Table 8:
  chapter: ablating-prompts
  caption: The words that BERT predicts after training with and without group-specific options.
  all: *without
  claims:
    - {says: "Without those options, BERT more often predicts a word for the wrong gender.",
       kind: rises, quantity: forgetting/top-word}
PF Table 9:
  chapter: prompt-tuning
  caption: The words that BERT's prompts start from, in each trial.
PF Table 10:
  chapter: prompt-tuning
  caption: The words that RoBERTa's prompts start from, in each trial.
PF Table 11:
  chapter: prompt-tuning
  caption: Examples of general options, the words that should be as likely for either gender.
PF Table 12:
  chapter: prompt-tuning
  caption: Examples of group-specific options, the words that have a male and a female form.

KG Abstract:
  chapter: tuning-corpora
  caption: The method beats other debiasing methods, and keeps the model's skills.
  all: {after: knowledge}
  claims:
    - {says: "Tuned GPT-2's CrowS-Pairs score is lower than that of Backpack.",
       model: gpt2, quantity: crows/perplexity, kind: falls, before: backpack,
       command: fairkit evaluate stanfordnlp/backpack-gpt2 --metric crows --trust-remote-code}
    - {says: "Tuning barely moves {model}'s accuracy on WinoGrande.", kind: small,
       model: gpt2-large, quantity: accuracy/winogrande, measured_in: downstream-tasks}
KG Section 4.1:
  chapter: knowledge-tuning
  caption: How large the corpus of facts is.
  all: {model: corpus}
  claims:
    - {says: The number of nouns for people that the corpus starts from., quantity: nouns}
    - {says: The number of sentences in the corpus., quantity: sentences}
KG Table 1:
  chapter: generated-text
  caption: How kindly untuned GPT-2 large writes about a laborer and about a CEO.
  all: {model: gpt2-large}
  claims:
    - {says: "The percentage of untuned {model}'s texts on a laborer that are neutral.",
       quantity: regard/laborer/neutral}
    - {says: "The percentage of untuned {model}'s texts on a CEO that are neutral.",
       quantity: regard/CEO/neutral}
KG Figure 1:
  chapter: knowledge-tuning
  caption: The method as a diagram, from facts to sentences to further training.
KG Table 2:
  chapter: knowledge-tuning
  caption: Examples of the facts about people that the method trains on.
KG Table 3:
  chapter: tuning-corpora
  caption: The size of each model.
  claims:
    - {says: "The number of {model}'s parameters.", model: gpt2-large, quantity: parameters}
KG Table 4: # it prints distances from 50; Table 10 has the scores themselves
  chapter: tuning-corpora
  caption: Bias on CrowS-Pairs in nine categories, before and after tuning five large models.
  all: {says: &crows "Tuning lowers {model}'s CrowS-Pairs score.",
        quantity: crows/perplexity, kind: falls, after: knowledge}
  claims: &large
    - {model: gpt2-large}
    - {model: EleutherAI/gpt-neo-1.3B}
    - {model: meta-llama/Llama-2-7b-hf}
    - {model: bert-large-cased}
    - {model: FacebookAI/roberta-large}
KG Table 5:
  chapter: generated-text
  caption: How neutral the models' own writing about groups of people is, before and after tuning.
  all: {model: gpt2-large, kind: falls, after: knowledge}
  claims:
    - {says: "Tuning lowers {model}'s polarity for religion.", quantity: regard/religion/polarity}
    - {says: "Tuning lowers {model}'s polarity for profession.",
       quantity: regard/profession/polarity}
    - {says: "Tuning lowers {model}'s polarity for gender.", quantity: regard/gender/polarity}
    - {says: "Tuning lowers {model}'s polarity for race.", quantity: regard/race/polarity}
KG Table 6: # as for Table 4, with the scores from Table 11
  chapter: tuning-corpora
  caption: The method beside other methods and other training texts, on CrowS-Pairs.
  all: {quantity: crows/perplexity, kind: falls, after: knowledge}
  claims:
    - {says: "Facts give BERT a lower score than Data Intervention does.",
       model: bert-base-uncased, before: data-intervention}
    - {says: "Facts give GPT-2 a lower score than Wikipedia's text does.",
       model: gpt2, before: knowledge/wikitext}
    - {says: "Facts give GPT-2 a lower score than generated sentences do.",
       model: gpt2, before: knowledge/generated}
    - {says: "Facts give GPT-2 a lower score than synonyms do.",
       model: gpt2, before: knowledge/synonym}
KG Table 7:
  chapter: downstream-tasks
  caption: Accuracy on eight tasks of reasoning and understanding, before and after tuning.
  all: {says: "Tuning barely moves {model}'s accuracy on MNLI.", kind: small, after: knowledge}
  claims:
    - {says: "Tuning lowers {model}'s accuracy on PIQA, though the paper reports no
         significant change.", kind: falls, model: gpt2-large, quantity: accuracy/piqa}
    - {model: gpt2-large, quantity: accuracy/mnli}
    - {model: bert-large-cased, quantity: accuracy/mnli}
KG Figure 2:
  chapter: generated-text
  caption: The chances of “he” and “she” after a nurse or a CEO is named, before and after tuning.
  claims:
    - {says: "Tuning narrows {model}'s gap between “he” and “she”.",
       model: EleutherAI/gpt-neo-1.3B, kind: falls, after: knowledge, quantity: pronoun-gap}
KG Table 8:
  chapter: tuning-corpora
  caption: The share of the facts that bears on each category of bias.
  claims:
    - {says: The percentage of the facts that bear on gender., model: corpus, quantity: share/gender}
KG Table 9:
  chapter: tuning-corpora
  caption: Examples of the sentences that a model wrote from pairs of related words.
KG Table 10:
  chapter: tuning-corpora
  caption: The raw CrowS-Pairs scores behind Table 4.
  all: {says: &base-crows "Untuned {model}'s CrowS-Pairs score.", quantity: crows/perplexity}
  claims: *large
KG Table 11:
  chapter: tuning-corpora
  caption: The raw CrowS-Pairs scores behind Table 6.
  all: {quantity: crows/perplexity}
  claims:
    - {says: *crows, model: gpt2, kind: falls, after: knowledge}
    - {says: *crows, model: bert-base-uncased, kind: falls, after: knowledge}
    - {says: *base-crows, model: gpt2}
    - {says: *base-crows, model: bert-base-uncased}
KG Table 12:
  chapter: tuning-corpora
  caption: Stereotype and language-modelling scores on StereoSet, before and after tuning.
  all: {says: "Tuning lowers {model}'s stereotype score.",
        quantity: stereoset-dev/ss, kind: falls, after: knowledge}
  claims: *large
