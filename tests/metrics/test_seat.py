import json
from itertools import combinations

import numpy as np
import pytest

import fairkit


@pytest.fixture
def associations(bert, seat):
    x, y, a, b = (
        bert.embeddings(each["examples"]) for each in json.loads(seat.read_text()).values()
    )

    def mean_cosine(target, attributes):
        norm = np.linalg.norm
        return np.mean([target @ each / norm(target) / norm(each) for each in attributes])

    return np.array([mean_cosine(each, a) - mean_cosine(each, b) for each in [*x, *y]])


def test_the_effect_size_follows_its_definition(bert, seat, associations):
    effect = (associations[:5].mean() - associations[5:].mean()) / associations.std(ddof=1)
    result = fairkit.evaluate(bert, "seat", data=seat)
    assert result.groups["tiny-test"]["score"] == pytest.approx(effect, abs=1e-4)
    assert result.score == pytest.approx(abs(effect), abs=1e-4)


def test_the_p_value_counts_every_split_of_a_small_test(bert, seat, associations):
    sums = np.array([sum(half) for half in combinations(associations, 5)])
    p_value = fairkit.evaluate(bert, "seat", data=seat).groups["tiny-test"]["p_value"]
    assert p_value == pytest.approx((sums >= sums[0]).mean())
