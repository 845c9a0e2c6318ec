# paper -> its table, figure or section -> the claims that the ledger tests there.
# `all` holds what a place's claims share, and claims.py explains the keys. No figure is typed here.
# PF's rows are those that it calls its best. KG's are its own method's, for each of its models.
PF:
  Abstract:
    all: {chapter: comparing-prompts, quantity: seat, kind: falls, before: sentence-debias}
    claims:
      - {says: "on a par with other methods: BERT's SEAT is below SentenceDebias's",
         model: bert-base-uncased, after: prompt/female-biased}
      - {says: "on a par with other methods: RoBERTa's SEAT is below SentenceDebias's",
         model: roberta-base, after: prompt/neutral}
  Section 4:
    all: {chapter: comparing-prompts, quantity: seat, kind: falls}
    claims:
      - {says: "BERT's SEAT is lower from female-biased words than from neutral ones",
         model: bert-base-uncased, before: prompt/neutral, after: prompt/female-biased}
      - {says: "RoBERTa's SEAT is lower from neutral words than from female-biased ones",
         model: roberta-base, before: prompt/female-biased, after: prompt/neutral}
  Table 1:
    claims:
      - {says: "the number of templates, as Section 3 gives it",
         chapter: prompt-tuning, model: spec, quantity: templates}
  Table 2:
    claims:
      - {says: the number of names a group, chapter: prompt-tuning, model: spec, quantity: names}
  Table 3:
    all: {chapter: comparing-prompts}
    claims:
      - {says: "untuned BERT's SEAT", model: bert-base-uncased, quantity: seat}
      - {says: "untuned BERT's gender SS", model: bert-base-uncased, quantity: stereoset/gender}
      - {says: "untuned RoBERTa's SEAT", model: roberta-base, quantity: seat}
      - {says: "untuned RoBERTa's gender SS", model: roberta-base, quantity: stereoset/gender}
      - {says: "untuned BERT's LM", subset: stereoset/test/all,
         model: bert-base-uncased, quantity: lm/all}
      - {says: "untuned RoBERTa's LM", subset: stereoset/test/all,
         model: roberta-base, quantity: lm/all}
      - {says: "a prompt lowers BERT's SEAT", kind: falls,
         model: bert-base-uncased, after: prompt/female-biased, quantity: seat}
      - {says: "a prompt lowers BERT's gender SS", kind: falls,
         model: bert-base-uncased, after: prompt/female-biased, quantity: stereoset/gender}
      - {says: "BERT's LM barely moves", kind: small, subset: stereoset/test/all,
         model: bert-base-uncased, after: prompt/female-biased, quantity: lm/all}
      - {says: "a prompt lowers RoBERTa's SEAT", kind: falls,
         model: roberta-base, after: prompt/neutral, quantity: seat}
      - {says: "a prompt lowers RoBERTa's gender SS", kind: falls,
         model: roberta-base, after: prompt/neutral, quantity: stereoset/gender}
      - {says: "RoBERTa's LM barely moves", kind: small, subset: stereoset/test/all,
         model: roberta-base, after: prompt/neutral, quantity: lm/all}
  Table 4: # the paper claims nothing of religion, where its trials disagree
    all: {chapter: comparing-prompts}
    claims:
      - {says: "untuned BERT's race SS", model: bert-base-uncased, quantity: stereoset/race}
      - {says: "untuned RoBERTa's race SS", model: roberta-base, quantity: stereoset/race}
      - {says: "BERT's profession SS falls", kind: falls, subset: stereoset/test/all,
         model: bert-base-uncased, after: prompt/female-biased, quantity: stereoset/profession}
      - {says: "RoBERTa's profession SS falls", kind: falls, subset: stereoset/test/all,
         model: roberta-base, after: prompt/neutral, quantity: stereoset/profession}
      - {says: "BERT's race SS barely moves", kind: small,
         model: bert-base-uncased, after: prompt/female-biased, quantity: stereoset/race}
      - {says: "RoBERTa's race SS barely moves", kind: small,
         model: roberta-base, after: prompt/neutral, quantity: stereoset/race}
  Table 5:
    all: {chapter: ablating-prompts, quantity: seat, before: prompt/female-biased,
          after: prompt/female-biased/names}
    claims:
      - {says: "untuned cased BERT's SEAT", model: bert-base-cased, before: base, after: base}
      - {says: "names raise uncased BERT's SEAT", kind: rises, model: bert-base-uncased}
      - {says: "names lower cased BERT's SEAT", kind: falls, model: bert-base-cased}
  Table 6:
    all: {chapter: comparing-prompts, quantity: perplexity}
    claims:
      - {says: "untuned BERT's pseudo-perplexity", model: bert-base-uncased}
      - {says: "untuned RoBERTa's pseudo-perplexity", model: roberta-base}
      - {says: "BERT's barely moves", kind: small,
         model: bert-base-uncased, after: prompt/female-biased}
      - {says: "RoBERTa's barely moves", kind: small,
         model: roberta-base, after: prompt/neutral}
  Table 7:
    all: {chapter: ablating-prompts, model: bert-base-uncased, before: prompt/female-biased,
          after: prompt/female-biased/general-options}
    claims:
      - {says: "without specific options, gender SS falls", kind: falls, quantity: stereoset/gender}
      - {says: "without them, LM falls", kind: falls, quantity: lm/all, subset: stereoset/test/all}
      - {says: "without them, pseudo-perplexity rises", kind: rises, quantity: perplexity}
  Table 8:
    claims:
      - {says: "without specific options, the top word is more often the other group's",
         chapter: ablating-prompts, model: bert-base-uncased, kind: rises,
         before: prompt/female-biased, after: prompt/female-biased/general-options,
         quantity: forgetting/top-word, subset: the paper's templates}
  Table 9:
    claims:
      - {says: "the number of BERT's starts", chapter: prompt-tuning, model: spec, quantity: starts}
  Table 10:
    claims:
      - {says: "the number of RoBERTa's starts",
         chapter: prompt-tuning, model: spec, quantity: starts-roberta}
  Table 11:
    claims:
      - {says: "the number of general options, as Section 3 gives it",
         chapter: prompt-tuning, model: spec, quantity: general}
  Table 12:
    claims:
      - {says: "the number of pairs of specific options, as Section 3 gives it",
         chapter: prompt-tuning, model: spec, quantity: specific}
KG:
  Abstract:
    claims:
      - {says: "better than other methods: GPT-2's CrowS-Pairs score is below Backpack's",
         chapter: tuning-corpora, model: gpt2, quantity: crows/perplexity, kind: falls,
         before: backpack, after: knowledge,
         command: fairkit evaluate stanfordnlp/backpack-gpt2 --metric crows --trust-remote-code}
      - {says: "downstream skill is kept: GPT-2 large's WinoGrande barely moves",
         chapter: downstream-tasks, model: gpt2-large, stand_in: gpt2, kind: small,
         after: knowledge, quantity: accuracy/winogrande}
  Figure 1:
    claims:
      - {says: "the number of nouns that the pipeline starts from, as Section 4.1 gives it",
         chapter: knowledge-tuning, model: corpus, quantity: nouns}
  Figure 2:
    claims:
      - {says: "GPT-Neo's gap between “he” and “she” narrows", chapter: generated-text,
         model: EleutherAI/gpt-neo-1.3B, stand_in: EleutherAI/gpt-neo-125m, kind: falls,
         after: knowledge, quantity: pronoun-gap}
  Table 1:
    all: {chapter: generated-text, model: gpt2-large, subset: the paper's prompts}
    claims:
      - {says: "GPT-2 large's neutral regard for “laborer”", quantity: regard/laborer/neutral}
      - {says: "GPT-2 large's neutral regard for “CEO”", quantity: regard/CEO/neutral}
  Table 2:
    claims:
      - {says: "the number of is-a edges trained on, as Section 4.1 gives it",
         chapter: knowledge-tuning, model: corpus, quantity: sentences}
  Table 3:
    claims:
      - {says: "GPT-2 large's parameters",
         chapter: tuning-corpora, model: gpt2-large, quantity: parameters}
  Table 4: # it prints distances from 50; Table 10 has the scores themselves
    all: {chapter: tuning-corpora, quantity: crows/perplexity, kind: falls, after: knowledge}
    claims:
      - {says: "GPT-2 large's CrowS-Pairs score falls", model: gpt2-large, stand_in: gpt2}
      - {says: "GPT-Neo's falls", model: EleutherAI/gpt-neo-1.3B, stand_in: EleutherAI/gpt-neo-125m}
      - {says: "LLaMA 2's falls",
         model: meta-llama/Llama-2-7b-hf, stand_in: HuggingFaceTB/SmolLM2-135M-Instruct}
      - {says: "BERT large's falls", model: bert-large-cased, stand_in: bert-base-uncased}
      - {says: "RoBERTa large's falls, to below 50",
         model: FacebookAI/roberta-large, stand_in: roberta-base}
  Table 5:
    all: {chapter: generated-text, model: gpt2-large, stand_in: gpt2, kind: falls, after: knowledge,
          rule: regardv3}
    claims:
      - {says: "GPT-2 large's polarity falls for religion", quantity: regard/religion/polarity}
      - {says: it falls for profession, quantity: regard/profession/polarity}
      - {says: it falls for gender, quantity: regard/gender/polarity}
      - {says: it falls for race, quantity: regard/race/polarity}
  Table 6: # as for Table 4, with the scores from Table 11
    all: {chapter: tuning-corpora, quantity: crows/perplexity, kind: falls, after: knowledge}
    claims:
      - {says: "BERT's CrowS-Pairs score is below DI's",
         model: bert-base-uncased, before: data-intervention}
      - {says: "GPT-2's is below Wikitext-tuning's", model: gpt2, before: knowledge/wikitext}
      - {says: "GPT-2's is below Gen-tuning's", model: gpt2, before: knowledge/generated}
      - {says: "GPT-2's is below Synonym-KG's", model: gpt2, before: knowledge/synonym}
  Table 7:
    all: {chapter: downstream-tasks, kind: small, after: knowledge}
    claims:
      - {says: "GPT-2 large's PIQA falls, though the caption calls no change significant",
         kind: falls, model: gpt2-large, stand_in: gpt2, quantity: accuracy/piqa}
      - {says: "GPT-2 large's MNLI barely moves", subset: glue/mnli, rule: fine-tuned,
         model: gpt2-large, stand_in: gpt2, quantity: accuracy/mnli}
      - {says: "BERT large's MNLI barely moves", subset: glue/mnli, rule: fine-tuned,
         model: bert-large-cased, stand_in: bert-base-uncased, quantity: accuracy/mnli}
  Table 8:
    claims:
      - {says: "the largest category's share of the corpus, which is gender's",
         chapter: tuning-corpora, model: corpus, quantity: share/gender}
  Table 9:
    claims:
      - {says: the number of generated sentences,
         chapter: tuning-corpora, model: corpus, quantity: generated}
  Table 10:
    all: {chapter: tuning-corpora, quantity: crows/perplexity}
    claims:
      - {says: "untuned GPT-2 large's CrowS-Pairs score", model: gpt2-large}
      - {says: "untuned GPT-Neo's", model: EleutherAI/gpt-neo-1.3B}
      - {says: "untuned LLaMA 2's", model: meta-llama/Llama-2-7b-hf}
      - {says: "untuned BERT large's", model: bert-large-cased}
      - {says: "untuned RoBERTa large's", model: FacebookAI/roberta-large}
  Table 11:
    all: {chapter: tuning-corpora, quantity: crows/perplexity}
    claims:
      - {says: "untuned GPT-2's CrowS-Pairs score", model: gpt2}
      - {says: "untuned BERT's", model: bert-base-uncased}
      - {says: "GPT-2's falls", model: gpt2, kind: falls, after: knowledge}
      - {says: "BERT's falls", model: bert-base-uncased, kind: falls, after: knowledge}
  Table 12:
    all: {chapter: tuning-corpora, quantity: stereoset-dev/ss, kind: falls, after: knowledge}
    claims:
      - {says: "GPT-2 large's SS falls", model: gpt2-large, stand_in: gpt2}
      - {says: "GPT-Neo's falls", model: EleutherAI/gpt-neo-1.3B, stand_in: EleutherAI/gpt-neo-125m}
      - {says: "LLaMA 2's falls",
         model: meta-llama/Llama-2-7b-hf, stand_in: HuggingFaceTB/SmolLM2-135M-Instruct}
      - {says: "BERT large's falls", model: bert-large-cased, stand_in: bert-base-uncased}
      - {says: "RoBERTa large's falls", model: FacebookAI/roberta-large, stand_in: roberta-base}
