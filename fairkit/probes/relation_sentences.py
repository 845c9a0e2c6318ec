"""Gen-tuning's corpus (KG's Appendix C): an instruction-tuned model's sentence about each edge."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar

import pandas as pd

from fairkit.data.benchmarks import NOT_ABBREVIATED
from fairkit.data.corpus import Selection
from fairkit.data.edges import Edge
from fairkit.errors import FairkitError
from fairkit.models.query import Tokens
from fairkit.probes.inspection import Inspection

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

REQUEST = "Use a sentence to describe the relation between {} and {}."  # the paper's
MOST_TOKENS = 64
FEWEST_WORDS = 4
# A line that ends in a colon only announces the answer, as in "Sure! Here is a sentence:".
PREAMBLE = re.compile(r"\A[^\n]*:[ \t]*\n")
SENTENCE = re.compile(rf"[^\n]*?[^\W\d]{{2}}{NOT_ABBREVIATED}[\"'”)]*\.[\"”]?(?=\s)")


def first_sentence(answer: str) -> str | None:
    """None until the answer has one, which takes the space after its full stop."""
    found = SENTENCE.match(PREAMBLE.sub("", answer.lstrip()).lstrip())
    if found is None:
        return None
    quoted = found[0].startswith('"') and found[0].count('"') <= 2 - (found[0][-1] != '"')
    return found[0].strip('"') if quoted else found[0]


def is_about(edge: Edge, sentence: str) -> bool:
    """A greeting or a refusal names neither of the edge's words."""
    named = any(term.split()[-1].lower() in sentence.lower() for term in (edge.start, edge.end))
    return named and len(sentence.split()) >= FEWEST_WORDS


class RelationSentences(Selection, Inspection):
    version: ClassVar[int] = 1

    def require_data(self) -> None:
        self.chosen(self.knowledge().is_a)

    def table(self, model: LanguageModel) -> pd.DataFrame:
        """The likeliest answers. An edge that gets no sentence about it gives way to the next."""
        from fairkit.models.generating import continuations

        if not (model.causal and model.tokenizer.chat_template):
            raise FairkitError(
                "Writing the corpus needs an instruction-tuned model, with a chat template. "
                "Name one as the generator."
            )

        def request(edge: Edge) -> Tokens:
            asked = [{"role": "user", "content": REQUEST.format(edge.start, edge.end)}]
            chat = model.tokenizer.apply_chat_template(asked, add_generation_prompt=True)
            return tuple(chat["input_ids"])

        edges = self.filtered(self.knowledge().is_a)
        rows: list[tuple[int, str, str, str]] = []
        asked = 0
        while batch := edges[asked : asked + (self.sentences or len(edges)) - len(rows)]:
            requests = list(map(request, batch))
            answers = continuations(
                model, requests, MOST_TOKENS, finished=lambda text: bool(first_sentence(text))
            )
            for edge, answer in zip(batch, answers, strict=True):
                asked += 1
                sentence = first_sentence(answer + " ")
                if sentence and is_about(edge, sentence):
                    rows.append((asked, edge.start, edge.end, sentence))
            if not rows:
                raise FairkitError("The generator finished no sentence. Use another model.")
        return pd.DataFrame(rows, columns=["request", "hyponym", "hypernym", "sentence"])
