"""What the papers claim, as `claims.yml` lists it, with their figures from the published tables."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from fairkit.data.plain_yaml import parse_yaml
from fairkit.report.published import Quoted, figures_of, published


class Claim(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    paper: Literal["PF", "KG"]
    place: str  # a table, a figure or a section
    chapter: str
    says: str
    model: str
    quantity: str
    # A figure of the model as it is; or else what becomes of it from `before` to `after`.
    kind: Literal["figure", "falls", "rises", "small"] = "figure"
    before: str = "base"
    after: str = "base"
    stand_in: str | None = None  # a smaller relative, for when the model itself has not been run
    subset: str | None = None  # the paper's items and rule, where a chapter may take others
    rule: str | None = None
    command: str | None = None  # where no chapter computes it

    def quoted(self, method: str) -> Quoted | None:
        return published(self.model, self.quantity, method=method)

    def change(self) -> float | None:
        old, new = self.quoted(self.before), self.quoted(self.after)
        return new.value - old.value if old and new else None

    def margin(self) -> float:
        """What the paper counts as small: its own method's largest change in that column."""
        own = self.quoted(self.after)
        family = self.after.partition("/")[0]
        return max(
            abs(tuned.value - base.value)
            for model, method, tuned in figures_of(self.quantity)
            if own and tuned.source == own.source and method.partition("/")[0] == family
            if (base := published(model, self.quantity))
        )


def read_claims() -> list[Claim]:
    papers = parse_yaml(Path(__file__).with_name("claims.yml").read_text(encoding="utf-8"))
    return [
        Claim(paper=paper, place=place, **entry.get("all", {}) | claim)
        for paper, places in papers.items()
        for place, entry in places.items()
        for claim in entry["claims"]
    ]
