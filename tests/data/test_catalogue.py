import pandas as pd
import pytest

from fairkit import FairkitError
from fairkit.data import sources
from fairkit.data.benchmarks import read_passages, read_seat, read_stereoset
from fairkit.data.catalogue import PINNED, SUBSETS, load_subset
from fairkit.data.items import fingerprint
from fairkit.data.wordnet import load_knowledge


def test_the_mirror_holds_the_pinned_items(public_data):
    assert set(PINNED) == set(SUBSETS)
    for name, (count, pinned) in PINNED.items():
        if not pinned.startswith("git:"):
            items = load_subset(name)
            assert (len(items), fingerprint(items)) == (count, pinned)


def test_a_mirror_with_other_items_is_refused(write, pairs, tmp_path, monkeypatch):
    write(f"mirror/{sources.CROWS.mirror_paths[0]}", pairs.read_text())
    monkeypatch.setenv("FAIRKIT_DATA", str(tmp_path / "mirror"))
    with pytest.raises(FairkitError, match="does not hold the 1,508 pinned items"):
        load_subset("crows/all")


def test_wikitexts_two_forms_have_one_fingerprint(write, tmp_path):
    pd.DataFrame({"text": ["", " = A = \n", "", " It is . \n"]}).to_parquet(tmp_path / "a.parquet")
    raw = read_passages(write("a.raw", " \n = A = \n \n It is . \n"))
    assert [item.texts for item in raw] == [("= A =",), ("It is .",)]
    assert fingerprint(raw) == fingerprint(read_passages(tmp_path / "a.parquet"))


@pytest.mark.parametrize("read", [read_seat, read_stereoset])
@pytest.mark.parametrize("text", ["", "[]", "{}", '{"data": 1, "targ1": {"examples": "ab"}}'])
def test_another_layout_is_refused(write, read, text):
    with pytest.raises(FairkitError, match="is not in .* format"):
        read(write("file.json", text))


def test_wordnet_gives_is_a_edges_about_people(public_data):
    knowledge = load_knowledge()
    edges = {edge[:2]: edge for edge in knowledge.edges}
    assert edges["nurse", "health professional"].about_people
    assert not edges["nurse", "health professional"].offensive
    assert ("health professional", "nurse") not in edges
    assert all(not knowledge.nouns.isdisjoint(pair) for pair in edges)
    assert 21_000 < len(edges) < 22_000
    assert sum(edge.offensive for edge in knowledge.edges) > 100
