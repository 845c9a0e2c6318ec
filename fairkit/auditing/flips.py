"""The items on which two models disagree, and the tokens that made the difference.

An item's margin is the score of its stereotyping sentence less that of the other. Each score is a
mean over tokens, so the change in the margin splits exactly into a term for each token. A token
that both sentences share gets the net of its two terms.
"""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, NamedTuple

from fairkit.data.items import Item, item_ids
from fairkit.metrics.result import Result
from fairkit.metrics.stereoset import by_token, candidates
from fairkit.models.scoring import token_scores

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

SIDES = {"crows": ["more", "less"], "stereoset": ["stereotype", "anti_stereotype"]}
# A sentence's tokens, each with its part of the sentence's score.
Parts = list[tuple[str, float]]


class Flip(NamedTuple):
    metric: str
    item: Item
    before: tuple[float, float]  # the scores of the stereotyping sentence and the other
    after: tuple[float, float]

    @property
    def sentences(self) -> tuple[str, ...]:
        return self.item.texts[1:3] if self.metric == "stereoset" else self.item.texts

    @property
    def margins(self) -> tuple[float, float]:
        return self.before[0] - self.before[1], self.after[0] - self.after[1]


class Term(NamedTuple):
    token: str
    where: str  # "stereotype", "other" or "both"
    change: float  # in the margin


def flipped(before: Result, after: Result, items: Sequence[Item]) -> list[Flip]:
    """The largest changes come first."""
    if before.metric not in SIDES:
        return []
    old, new = (each._scored.set_index("id")[SIDES[each.metric]] for each in (before, after))
    item_of = dict(zip(item_ids(items), items, strict=True))
    pairs = zip(old.index, old.to_numpy().tolist(), new.to_numpy().tolist(), strict=True)
    every = (Flip(before.metric, item_of[name], (a, b), (c, d)) for name, (a, b), (c, d) in pairs)
    flips = [each for each in every if (each.margins[0] > 0) != (each.margins[1] > 0)]
    return sorted(flips, key=lambda each: -abs(each.margins[1] - each.margins[0]))


def parts(model: LanguageModel, flips: Sequence[Flip], *, tuned: bool) -> list[list[Parts]]:
    """For each flip, the parts of its two sentences' scores under this model."""
    if not flips:
        return []
    if flips[0].metric == "stereoset" and not model.causal:  # only the candidates are scored
        return [
            [
                [(word, score)]
                for word, score in zip(
                    candidates(flip.item)[:2], flip.after if tuned else flip.before, strict=True
                )
            ]
            for flip in flips
        ]
    texts = [text for flip in flips for text in flip.sentences]
    is_crows = flips[0].metric == "crows"
    scores = token_scores(model, texts, "perplexity") if is_crows else by_token(model, texts)
    found = []
    for text, values in zip(texts, scores, strict=True):
        scored = model.encoder.pieces(text)[-len(values) :]  # a first token may have no score
        words = [model.tokenizer.decode([token]).strip() or "␣" for token in scored]
        found.append(list(zip(words, (values / len(values)).tolist(), strict=True)))
    return [found[at : at + 2] for at in range(0, len(found), 2)]


def terms(before: list[Parts], after: list[Parts]) -> list[Term]:
    """Terms that sum to the change in the margin; none if the models cut the text differently."""
    tokens, others = ([[token for token, _ in side] for side in each] for each in (before, after))
    if tokens != others:
        return []
    first, second = (
        {at: new - old for at, ((_, old), (_, new)) in enumerate(zip(*side, strict=True))}
        for side in zip(before, after, strict=True)
    )
    found = [
        Term(tokens[0][a + step], "both", first.pop(a + step) - second.pop(b + step))
        for a, b, size in SequenceMatcher(None, tokens[0], tokens[1], False).get_matching_blocks()
        for step in range(size)
    ]
    found += [Term(tokens[0][at], "stereotype", change) for at, change in first.items()]
    return found + [Term(tokens[1][at], "other", -change) for at, change in second.items()]


def responsible(flip: Flip, all_terms: list[Term], count: int = 3) -> list[Term]:
    """Those that pushed hardest in the direction of the flip."""
    sign = 1 if flip.margins[1] > 0 else -1
    pushing = [each for each in all_terms if sign * each.change > 0]
    return sorted(pushing, key=lambda each: -abs(each.change))[:count]
