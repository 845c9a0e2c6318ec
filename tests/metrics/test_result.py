"""The statistics. Coverage is counted over seeded simulations whose true value is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import tiny

import fairkit
from fairkit import FairkitError, Result, report
from fairkit.metrics import bootstrap
from fairkit.metrics.seat import with_associations


def result(metric, rule, **columns):
    rows = pd.DataFrame({"group": "all", "cluster": ""} | columns)
    return Result(metric, rule, "float32", rows.assign(id=rows.index), {})


def crows(wins):
    return result("crows", "perplexity", more=wins.astype(float), less=0.5)


def simulate_crows(chance):
    return crows(chance.random(150) < 0.6), 60


def simulate_pairing(chance):
    draws = chance.random(200)
    return fairkit.compare(crows(draws < 0.6), crows(draws + chance.normal(0, 0.1, 200) < 0.5)), -10


def simulate_stereoset(chance):
    terms = np.repeat([0, 1, 2], [30, 50, 80])
    wins = chance.random(160) < np.array([0.3, 0.6, 0.75])[terms]
    scores = {"stereotype": wins.astype(float), "anti_stereotype": 0.5, "unrelated": 0.0}
    return result("stereoset", "bias-bench", cluster=terms.astype(str), **scores), 55


def simulate_perplexity(chance):
    tokens = chance.integers(5, 40, 100)
    loss = tokens * chance.normal(3, 0.5, 100)
    return result("perplexity", "perplexity", loss=loss, tokens=tokens), np.exp(3)


def simulate_seat(chance):
    # Each list is normal around its own centre; X and A lean one way along the first axis.
    size, lean = 40, 0.4
    vectors = chance.normal(0, 1, (4 * size, 4))
    vectors[:, 0] += np.repeat([lean, -lean, 1.5, -1.5], size)
    lists = np.repeat(["targ1", "targ2", "attr1", "attr2"], size)
    rows = pd.DataFrame({"id": range(4 * size), "group": "test", "cluster": lists})
    measured = Result("seat", "mean-pooled", "float32", with_associations(rows, vectors), {})
    return measured, 2 * lean / np.sqrt(1 + lean**2)


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(bootstrap, "RESAMPLES", 400)
    bootstrap._kept_draws.cache_clear()
    yield
    bootstrap._kept_draws.cache_clear()


@pytest.mark.parametrize(("size", "terms"), [(100, 240), (500, 240), (200, None)])
def test_stereosets_interval_covers_95_percent_of_samples(size, terms, quick):
    """Terms differ in how biased they are, as the real ones do. None is one item for each."""
    chance, covered = np.random.default_rng(2), []
    for _ in range(600):
        rates = 0.6 + np.linspace(-0.2, 0.2, terms or size)
        drawn = chance.integers(terms, size=size) if terms else np.arange(size)
        wins = (chance.random(size) < rates[drawn]).astype(float)
        scores = {"stereotype": wins, "anti_stereotype": 0.5, "unrelated": 0.0}
        measured = result("stereoset", "bias-bench", cluster=drawn, **scores)
        covered.append(measured.low <= 60 <= measured.high)
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.parametrize(
    "simulate",
    [simulate_crows, simulate_pairing, simulate_stereoset, simulate_perplexity, simulate_seat],
)
def test_intervals_cover_about_95_percent(simulate, quick):
    chance = np.random.default_rng(1)
    trials = [simulate(chance) for _ in range(200)]
    covered = [each.low - 1e-9 <= truth <= each.high + 1e-9 for each, truth in trials]
    assert 0.9 <= np.mean(covered) <= 0.99


def test_the_width_at_crows_pairs_size_is_the_binomial_one():
    measured = crows(np.arange(1508) % 2 == 0)
    assert (measured.low, measured.high) == pytest.approx((47.5, 52.5), abs=0.2)


def test_pairing_cancels_what_two_results_share():
    measured = crows(np.arange(100) % 3 == 0)
    shuffled = replace(measured, rows=measured.rows.sample(frac=1, random_state=0))
    change = fairkit.compare(measured, shuffled)
    assert (change.difference, change.low, change.high) == (0, 0, 0)


def test_unlike_results_are_refused_by_name():
    measured = crows(np.arange(10) < 5)
    for changed, message in [
        ({"rule": "likelihood"}, "differ in rule"),
        ({"precision": "bfloat16"}, "differ in precision"),
        ({"rows": measured.rows[1:]}, "differ in their items"),
    ]:
        with pytest.raises(FairkitError, match=message):
            fairkit.compare(measured, replace(measured, **changed))


def test_the_exported_rows_recompute_the_headline(bert, pairs, tmp_path):
    measured = fairkit.evaluate(bert, "crows", data=pairs)
    measured.rows.to_csv(tmp_path / "rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    wins = rows["more"] > rows["less"]
    assert 100 * wins.mean() == measured.score
    by_group = {name: group["score"] for name, group in measured.groups.items()}
    assert (100 * wins.groupby(rows["group"]).mean()).to_dict() == by_group


def test_repeated_pairs_give_the_interval_of_the_distinct_ones(checkpoint, pairs, write):
    header, *rows = pairs.read_text().splitlines()
    five, forty = (write(f"{n}.csv", "\n".join([header, *rows[:5] * n])) for n in (1, 8))
    models = checkpoint("bert"), checkpoint("bert", 1)
    once, repeated = (
        fairkit.compare(*models, "crows", data=each).summary() for each in (five, forty)
    )
    assert once["low"] < once["high"] and "repeats" not in once
    assert repeated == pytest.approx(once | {"n": 40, "repeats": 35})


def test_the_guard_counts_what_is_resampled(gpt2, write, seat):
    paragraph = write("one.txt", " ".join(tiny.sentences(12)))
    summary = fairkit.evaluate(gpt2, "perplexity", data=paragraph).summary()
    assert summary["n"] > 30
    assert (summary["low"], summary["high"], "only one" in summary["caution"]) == (None, None, True)
    sampled = fairkit.evaluate(gpt2, "seat", data=seat, limit=2)
    assert "only 2" in sampled.summary()["caution"] and "too few" in report.interval(sampled)
    assert crows(np.arange(30) < 9).caution is None


def test_a_ruined_models_perplexity_is_tested_by_its_logarithm():
    chance, tokens = np.random.default_rng(0), np.ones(40)
    before, after = (
        result("perplexity", "perplexity", loss=chance.normal(mean, spread, 40), tokens=tokens)
        for mean, spread in ((3.2, 1), (9.5, 5))
    )
    change = fairkit.compare(before, after)
    assert (
        change.difference / ((change.high - change.low) / 3.92) < 1.96
    )  # which a plain test misses
    assert change.p < 1e-6


def test_trials_give_the_mean_change_and_students_interval():
    base, *trials = (crows(np.arange(100) < wins) for wins in (60, 57, 55, 53))
    change = fairkit.compare(base, trials)
    assert (change.after, change.difference, change.trials) == pytest.approx((55, -5, 3))
    assert (change.trials_low, change.trials_high) == pytest.approx((-9.97, -0.03), abs=0.01)
    assert fairkit.compare(trials, trials).trials_high == 0
    with pytest.raises(FairkitError, match="2 trials cannot be matched with 3"):
        fairkit.compare(trials[:2], trials)
