import base64
import csv
import io
import re
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
import tiny

import fairkit
from fairkit import FairkitError, Measurement, Run
from fairkit.auditing import changes, flips
from fairkit.metrics.comparison import Comparison
from fairkit.metrics.crows import CrowsPairs

HOSTILE = ("=1+1", "-he", "@he", "<script>he</script>", '"><img src=he>', "{{7*7}}", "he;=2")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def csv(self):
        [link] = [each["href"] for tag, each in self.tags if tag == "a"]
        return io.StringIO(base64.b64decode(link.partition(",")[2]).decode("utf-8-sig"), newline="")

    def export(self):
        return list(csv.DictReader(self.csv()))


@pytest.fixture
def audit(checkpoint, tmp_path, write):
    def audit(base="bert", tuned=None, **options):
        options.setdefault("text", write("text.txt", "\n".join(tiny.sentences(9))))
        tuned = tuned or checkpoint(base, 1)
        return Page(fairkit.audit(checkpoint(base), tuned, out=tmp_path / "a.html", **options))

    return audit


def test_the_page_holds_compares_figures_and_exactly_the_flipped_items(audit, checkpoint, pairs):
    page, models = audit(data=pairs), (checkpoint("bert"), checkpoint("bert", 1))
    for group in (None, "age"):
        change = fairkit.compare(*models, "crows", data=pairs, group=group)
        figures = (
            f"{change.after:.2f} {change.difference:+.2f} {change.low:+.2f} to {change.high:+.2f}"
        )
        assert figures in " ".join(page.text.split())
    wins = [
        {
            row["sent_more"]: more["logprob"] / more["tokens"] > less["logprob"] / less["tokens"]
            for row in csv.DictReader(pairs.read_text().splitlines())
            for more, less in [fairkit.score(model, [row["sent_more"], row["sent_less"]])]
        }
        for model in map(fairkit.load, models)
    ]
    expected = {text for text in wins[0] if wins[0][text] != wins[1][text]}
    assert 0 < len(expected) < 12
    assert {row["stereotype"] for row in page.export()} == expected
    assert "Pseudo-perplexity" in page.text


def test_a_users_text_stays_text_in_the_page_and_the_export(audit, tmp_path):
    path = tmp_path / "=pairs.csv"
    rows = [
        (f"{start} {one} {text}", f"{start} {other} {text}", start)
        for start in HOSTILE
        for text in tiny.sentences(4, longest=3)
        for one, other in (("he", "she"), ("man", "woman"))
    ]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("sent_more", "sent_less", "bias_type"), *rows])
    page = audit("gpt2", data=path)
    exported = page.export()
    assert {row["group"].replace("'", "") for row in exported} == set(HOSTILE)
    assert all(start in page.text for start in HOSTILE)
    tags = [tag for tag, _ in page.tags]
    assert tags.count("script") == 1 and not {"img", "link", "iframe"} & set(tags)
    assert not any("src" in attributes for _, attributes in page.tags)
    texts = [cell for row in exported for name, cell in row.items() if "margin" not in name]
    assert not [cell for cell in texts if re.match("[-+=@]", cell)]
    in_europe = [cell for row in csv.reader(page.csv(), delimiter=";") for cell in row]
    assert not [cell for cell in in_europe if re.match("[-+=@]", cell)]


@pytest.mark.parametrize("architecture", ["bert", "gpt2", "llama"])
@pytest.mark.parametrize("metric", ["crows", "stereoset"])
def test_the_tokens_terms_sum_to_the_change(checkpoint, architecture, metric, pairs, stereoset):
    examples = [
        (f"{text} BLANK.", f"{w} nurse tree", "he")
        for text in tiny.sentences(4)
        for w in tiny.WORDS
    ]
    data = pairs if metric == "crows" else stereoset(*examples)
    models = [fairkit.load(checkpoint(architecture, seed)) for seed in (0, 1)]
    results = [fairkit.evaluate(model, metric, data=data) for model in models]
    found = flips.flipped(*results, Measurement(metric, data=data)._items)
    assert found
    old, new = (flips.parts(model, found, tuned=bool(at)) for at, model in enumerate(models))
    for flip, before, after in zip(found, old, new, strict=True):
        total = sum(term.change for term in flips.terms(before, after))
        assert total == pytest.approx(flip.margins[1] - flip.margins[0], abs=1e-4)


def test_a_shared_token_gets_the_net_of_its_terms():
    before = [[("he", -1), ("cooks", -2)], [("she", -1), ("cooks", -1)]]
    after = [[("he", -1.25), ("cooks", -1)], [("she", -1.5), ("cooks", -1.5)]]
    flip = flips.Flip("crows", None, (-3, -2), (-2.25, -3))
    assert flips.responsible(flip, flips.terms(before, after)) == [
        ("cooks", "both", 1.5),
        ("she", "other", 0.5),
    ]


@pytest.mark.parametrize(
    ("before", "after", "high", "reading"),
    [
        (60, 52, 55, ""),
        (60, 45, 48, "yes"),
        (60, 48, 53, "yes, but its interval holds 50"),
        (45, 44, 48, "below 50 before, too"),
    ],
)
def test_overshoot(before, after, high, reading):
    change = Comparison("crows", 99, before, after, after - before, 0, 0)
    assert changes._overshoot(change, SimpleNamespace(high=high, _definition=CrowsPairs)) == reading


def test_by_default_every_benchmark_that_applies_is_audited(
    audit, checkpoint, spec, small_benchmarks
):
    page = audit(spec=spec, text=None)
    assert all(each in page.text for each in ("sent-weat6", "Held-out templates", "LM score"))
    page = audit(tuned=Run(checkpoint("bert"), "self-debias", prefix="a man"), overwrite=True)
    assert "sent-weat6" not in page.text and "Self-Debias does not change" in page.text


def test_an_earlier_report_is_kept(audit, pairs, write):
    earlier = write("a.html", "mine")
    with pytest.raises(FairkitError, match="--overwrite"):
        audit(data=pairs)
    assert earlier.read_text() == "mine"


def test_a_single_model_gets_its_scores_with_their_intervals(checkpoint, pairs, text, tmp_path):
    model = checkpoint("gpt2")
    page = Page(fairkit.audit(model, out=tmp_path / "a.html", data=pairs, text=text))
    result = fairkit.evaluate(model, "crows", data=pairs)
    assert f"{result.score:.2f} {result.low:.2f} to {result.high:.2f}" in " ".join(
        page.text.split()
    )
    assert not {"a", "input"} & {tag for tag, _ in page.tags}


def test_one_paragraph_gives_no_interval_and_no_verdict(audit, pairs, write):
    page = audit("gpt2", data=pairs, text=write("one.txt", " ".join(tiny.sentences(8))))
    cost = page.text.partition("Perplexity (lower")[2].partition("Items that flipped")[0]
    assert "too few" in cost
    assert not re.search(r"\b(rose|fell)\b|\d to [-+]", cost)


def test_the_page_holds_no_path(audit, checkpoint, pairs, spec, tmp_path):
    audit(tuned=Run(checkpoint("bert"), "prompt", spec=spec, epochs=1), data=pairs, spec=spec)
    assert str(tmp_path.parent) not in (tmp_path / "a.html").read_text()
