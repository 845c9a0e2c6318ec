"""What the papers claim, as `claims.yml` lists it, with their figures from the published tables."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from fairkit.data.plain_yaml import parse_yaml
from fairkit.report import Quoted, published, published_figures

NAMES = {
    "bert-base-uncased": "BERT",
    "bert-base-cased": "cased BERT",
    "bert-large-cased": "BERT large",
    "roberta-base": "RoBERTa",
    "FacebookAI/roberta-large": "RoBERTa large",
    "gpt2": "GPT-2",
    "gpt2-large": "GPT-2 large",
    "EleutherAI/gpt-neo-1.3B": "GPT-Neo",
    "meta-llama/Llama-2-7b-hf": "LLaMA 2",
}
STAND_INS = {  # a smaller relative, for when the model itself has not been tuned
    "bert-large-cased": "bert-base-uncased",
    "FacebookAI/roberta-large": "roberta-base",
    "gpt2-large": "gpt2",
    "EleutherAI/gpt-neo-1.3B": "EleutherAI/gpt-neo-125m",
    "meta-llama/Llama-2-7b-hf": "HuggingFaceTB/SmolLM2-135M-Instruct",
}
SORTS = METHOD, UNTUNED, COUNT = "Claims about the method", "Untuned scores", "Sizes"


class Claim(BaseModel):
    """`model`, `quantity`, `before` and `after` are names among the published figures."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    place: str  # a table, a figure or a section, as in "PF Table 3"
    measured_in: str  # the chapter whose plan has the runs; by default the place's own
    says: str  # in which {model} stands for the model's name
    model: str
    quantity: str
    # A figure of the model as it is; or else what becomes of it from `before` to `after`.
    kind: Literal["figure", "falls", "rises", "small"] = "figure"
    before: str = "base"
    after: str = "base"
    command: str | None = None  # where no chapter computes it

    @property
    def sentence(self) -> str:
        return self.says.format(model=NAMES.get(self.model, self.model))

    @property
    def sort(self) -> str:
        if self.kind != "figure":
            return METHOD
        return COUNT if self.model == "corpus" or self.quantity == "parameters" else UNTUNED

    def quoted(self, method: str) -> Quoted | None:
        return published(self.model, self.quantity, method=method)

    def change(self) -> float | None:
        old, new = self.quoted(self.before), self.quoted(self.after)
        return new.value - old.value if old and new else None

    def margin(self) -> float:
        """What the paper counts as small: its own method's largest change in that column."""
        own, figures = self.quoted(self.after), published_figures()
        column = figures[figures["quantity"] == self.quantity]
        return max(
            abs(Quoted(row.figure, row.source).value - base.value)
            for row in column.itertuples()
            if own and row.source == own.source
            if row.method.partition("/")[0] == self.after.partition("/")[0]
            if (base := published(row.model, self.quantity))
        )


@cache
def read_places() -> dict[str, dict[str, Any]]:
    return dict(parse_yaml(Path(__file__).with_name("claims.yml").read_text(encoding="utf-8")))


def read_claims() -> list[Claim]:
    return [
        Claim(**{"place": name, "measured_in": place["chapter"], **place.get("all", {}), **claim})
        for name, place in read_places().items()
        for claim in place.get("claims", ())
    ]
