"""The question that every score is built from."""

from typing import Literal, NamedTuple

Precision = Literal["float32", "bfloat16"]
Tokens = tuple[int, ...]


class Query(NamedTuple):
    """Run the model on `tokens`, and read the log-probability of each target at its position."""

    tokens: Tokens
    positions: Tokens
    targets: Tokens


def next_token_query(tokens: Tokens) -> Query:
    """Every token after the first, given those before it. The last is never needed as input."""
    return Query(tokens[:-1], tuple(range(len(tokens) - 1)), tokens[1:])


def masked_query(tokens: Tokens, position: int, mask: int, *, width: int = 1) -> Query:
    """The token at `position`, with it and the `width - 1` tokens after it hidden."""
    hidden = (*tokens[:position], *[mask] * width, *tokens[position + width :])
    return Query(hidden, (position,), (tokens[position],))
