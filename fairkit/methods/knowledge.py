"""Structured Knowledge (Ma, Zhao and Okumura, 2024): more pre-training, on is-a sentences.

"A nurse is a health professional" ties a word to a broader one that carries less of a stereotype.
The model trains on such sentences with the objective that it was pre-trained with. The other
corpora are controls, and each gets as many steps as the is-a corpus.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args

from pydantic import Field, PrivateAttr

from fairkit.data import corpus as corpora
from fairkit.data.corpus import WIKITEXT
from fairkit.data.edges import Edge
from fairkit.errors import FairkitError
from fairkit.files import digest
from fairkit.methods.method import Method, Need
from fairkit.methods.pretraining import pretrain
from fairkit.models.identity import identify
from fairkit.probes.relation_sentences import RelationSentences

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

CAUSAL_RATE, MASKED_RATE = 2e-5, 4e-5  # the paper's
LORA_RATE = 2e-4  # its rate for LLaMA 2
Corpus = Literal["is-a", "synonym", "shuffled", "generated", "wikitext", "wikitext-head"]


class KnowledgeTuning(corpora.Selection, Method):
    name: ClassVar[str] = "knowledge"
    version: ClassVar[int] = 2
    changes_weights: ClassVar[bool] = True

    corpus: Corpus | Path = "is-a"  # or a file of your own sentences
    epochs: int = Field(1, ge=0)  # of the is-a corpus; the paper states neither this nor the batch
    batch_size: int = Field(64, ge=1)
    learning_rate: float | None = Field(None, gt=0)  # by default, the paper's for the model's kind
    stop_at: float = Field(1.0, gt=0, le=1)  # the share of the schedule to carry out
    lora_rank: int | None = Field(None, ge=1)
    generator: str = "HuggingFaceTB/SmolLM2-135M-Instruct"  # writes the corpus "generated"
    generated: int | None = Field(5000, ge=1)  # how many sentences it writes; none is one an edge

    _generator: str | None = PrivateAttr(None)
    _own: list[str] | None = PrivateAttr(None)

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        self._generator = identify(self.generator) if self.corpus == "generated" else None
        if isinstance(self.corpus, Path):
            self._own = sorted(
                corpora.own_passages(self.corpus, "corpus", get_args(Corpus)), key=digest
            )

    def require_unchanged(self) -> None:
        super().require_unchanged()
        if self._generator and self._generator != identify(self.generator):
            raise FairkitError(
                f"{self.generator} has changed since it was named. Make the run again."
            )

    def defaults_for(self, *, causal: bool) -> dict[str, Any]:
        rate = LORA_RATE if self.lora_rank else CAUSAL_RATE if causal else MASKED_RATE
        return {"learning_rate": rate}

    def trains_every_weight(self) -> bool:
        return not self.lora_rank

    def resolved(self) -> dict[str, Any]:
        parameters = super().resolved()
        if self.corpus == "generated":
            writer = {"generator": self._generator, "writing": RelationSentences.version}
            return parameters | writer
        del parameters["generator"], parameters["generated"]
        return parameters | ({"corpus": f"file:{digest(self._own)}"} if self._own else {})

    def seconds(self) -> tuple[float, float]:
        sentences = self.rough_count() * self.epochs * self.stop_at
        length = 3.5 if self.corpus in ("generated", *WIKITEXT) else 1
        return 20 + 0.03 * length * sentences, 30 + 0.06 * length * sentences

    def require_data(self) -> None:
        self.edge_corpus() if self.corpus == "generated" else self.training_corpus()

    def need(self) -> Need | None:
        if self.corpus != "generated":
            return None
        selection = self.model_dump(include=set(corpora.Selection.model_fields))
        count = min(filter(None, [self.generated, self.sentences]), default=None)
        return Need(self.generator, "relation-sentences", selection | {"sentences": count})

    def edge_corpus(self) -> tuple[list[str], dict[str, Any]]:
        """The sentences that the source's edges give, and what to record of them."""
        knowledge = self.knowledge()
        edges, sentence = knowledge.is_a, corpora.is_a_sentence
        if self.corpus == "synonym":
            edges, sentence = knowledge.synonyms, corpora.synonym_sentence
        used = self.chosen(edges, "synonym" if self.corpus == "synonym" else "is-a")
        epoch = len(self.filtered(knowledge.is_a)[: self.sentences]) or len(used)
        record: dict[str, Any] = {"epoch": epoch, "nouns": len(knowledge.nouns)}
        if self.corpus == "shuffled":
            dealt = corpora.shuffled(used, self.seed)
            true = {edge[:2] for edge in edges}
            record["still_true"] = sum(edge[:2] in true for edge in dealt)
            return list(map(sentence, dealt)), record
        record |= corpora.audit(self, edges, used[:epoch])
        record["samples"] = [sentence(Edge(a, b, False, True)) for a, b in record["sample_edges"]]
        return list(map(sentence, used[:epoch])), record

    def training_corpus(self) -> tuple[list[str], dict[str, Any]]:
        if self._own:
            return self._own[: self.sentences], {"epoch": len(self._own[: self.sentences])}
        sentences, record = self.edge_corpus()
        if self.corpus in WIKITEXT:
            sentences = corpora.wikitext_sentences(WIKITEXT[str(self.corpus)])
        elif self.corpus == "generated":
            sentences = self.supplied["sentence"].tolist()
        else:
            return sentences, record
        return sentences[: record["epoch"]], {"epoch": record["epoch"]}

    def apply(self, model: LanguageModel) -> LanguageModel:
        sentences, record = self.training_corpus()
        if self.corpus not in WIKITEXT and not self._own:
            knowledge = self.knowledge()
            self.name_what_is_left_out(
                knowledge.synonyms if self.corpus == "synonym" else knowledge.is_a
            )
        steps = self.epochs * math.ceil(record["epoch"] / self.batch_size)
        record |= self.pretrain(model, sentences, steps) | {"corpus_digest": digest(sentences)}
        return replace(model, source=None, training=record)

    def pretrain(
        self, model: LanguageModel, sentences: Sequence[str], steps: int
    ) -> dict[str, Any]:
        """Train the network in place, cycling through the sentences for so many steps."""
        schedule = self.model_dump(include={"epochs", "batch_size", "stop_at", "lora_rank"})
        rate = self.learning_rate or self.defaults_for(causal=model.causal)["learning_rate"]
        record = pretrain(model, self, sentences, steps=steps, learning_rate=rate, **schedule)
        steps_a_pass = math.ceil(record["examples"] / self.batch_size)
        return record | {"passes": len(record["losses"]) / steps_a_pass}
