"""The parameters of knowledge tuning, and the corpus that they choose."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import Field, PrivateAttr

from fairkit.data import corpus as corpora
from fairkit.data.corpus import WIKITEXT
from fairkit.data.edges import Edge
from fairkit.errors import FairkitError
from fairkit.files import digest
from fairkit.methods.method import Method, Need
from fairkit.models.identity import identify
from fairkit.probes.relation_sentences import RelationSentences

CAUSAL_RATE, MASKED_RATE = 2e-5, 4e-5  # the paper's
LORA_RATE = 2e-4  # its rate for LLaMA 2
Corpus = Literal["is-a", "synonym", "shuffled", "generated", "wikitext", "wikitext-head"]


class KnowledgeSettings(corpora.Selection, Method):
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

    def announced_corpus(self) -> tuple[list[str], dict[str, Any]]:
        """As `training_corpus`, for the training itself, which names what the filters dropped."""
        sentences, record = self.training_corpus()
        if self.corpus not in WIKITEXT and not self._own:
            knowledge = self.knowledge()
            edges = knowledge.synonyms if self.corpus == "synonym" else knowledge.is_a
            self.name_what_is_left_out(edges)
        return sentences, record | {"corpus_digest": digest(sentences)}

    def schedule(self, epoch: int, *, causal: bool) -> dict[str, Any]:
        """Every corpus gets as many steps as `epoch` sentences would, and cycles if it is short."""
        given = self.model_dump(include={"epochs", "batch_size", "stop_at", "lora_rank"})
        return given | {
            "steps": self.epochs * math.ceil(epoch / self.batch_size),
            "learning_rate": self.learning_rate
            or self.defaults_for(causal=causal)["learning_rate"],
            "seed": self.seed,
            "precision": self.precision,
        }

    def with_passes(self, record: dict[str, Any]) -> dict[str, Any]:
        steps_a_pass = math.ceil(record["examples"] / self.batch_size)
        return record | {"passes": len(record["losses"]) / steps_a_pass}
