import pandas as pd
import pytest

from fairkit import FairkitError
from fairkit.data import sources
from fairkit.data.benchmarks import read_passages, read_seat, read_stereoset
from fairkit.data.catalogue import PINNED, SUBSETS, load_subset
from fairkit.data.glue import read_glue
from fairkit.data.items import fingerprint


def test_the_mirror_holds_the_pinned_items(public_data):
    assert set(PINNED) <= set(SUBSETS)
    for name, (count, *_, pinned) in PINNED.items():
        if ":" not in pinned:
            items = SUBSETS[name].items()
            assert (len(items), fingerprint(items)) == (count, pinned), name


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
    with pytest.raises(FairkitError, match="is not (in .* format|JSON)"):
        read(write("file.json", text))


def test_glues_two_forms_have_one_fingerprint(write, tmp_path):
    hub = {"sentence1": ['He said "no'], "sentence2": ["NA"], "label": [1], "idx": [0]}
    pd.DataFrame(hub).to_parquet(parquet := tmp_path / "a.parquet")
    tsv = write(
        "a.tsv", 'index\tsentence1\tsentence2\tlabel\n0\tHe said "no \tNA\tnot_entailment\n'
    )
    assert [item.texts for item in read_glue("rte", tsv, tsv)] == [('He said "no', "NA", "1")] * 2
    assert read_glue("rte", tsv, tsv) == read_glue("rte", parquet, parquet)


def test_what_only_a_mirror_has_names_the_public_choice():
    with pytest.raises(FairkitError, match="no public address.*Or choose the split dev"):
        load_subset("glue/qqp/mirror-part")
