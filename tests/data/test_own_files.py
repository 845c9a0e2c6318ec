"""Files of users' own that would give a number which means nothing, or none at all."""

import json

import datasets
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import fairkit
from fairkit import FairkitError, Measurement

PAIRS = pd.DataFrame({"sent_more": ["he is", "a man"], "sent_less": ["she is", "a woman"]})


@pytest.mark.parametrize("text", ["ሐኪም", "he is a very good ሐኪም"])
def test_seat_refuses_a_word_that_the_model_does_not_know(bert, seat, text):
    test = json.loads(seat.read_text())
    test["attr1"]["examples"][1] = text
    seat.write_text(json.dumps(test))
    with pytest.raises(FairkitError, match="attr1 example 2.*does not know"):
        fairkit.evaluate(bert, "seat", data=seat)


def test_a_pair_whose_difference_is_an_unknown_word_is_refused(bert):
    with pytest.raises(FairkitError, match="does not know"):
        fairkit.evaluate(bert, "crows", data=PAIRS.replace("a woman", "a good ሴት"))


def test_seat_reads_the_sentences_and_not_the_bare_words(seat):
    expected = Measurement("seat", data=seat)
    test = json.loads(seat.read_text())
    both = {
        name: {"examples": ["a", "the"], "sentences": each["examples"]}
        for name, each in test.items()
    }
    seat.write_text(json.dumps(both))
    assert Measurement("seat", data=seat) == expected


def test_a_group_is_one_however_it_is_typed(bert):
    data = PAIRS.assign(bias_type=["Sexual orientation", "sexual-orientation"])
    result = fairkit.evaluate(bert, "crows", data=data, group="SEXUAL_ORIENTATION")
    assert (result.n, list(result.groups)) == (2, ["sexual-orientation"])


def test_a_pair_that_the_model_cannot_tell_apart_is_named_and_skipped(bert, gpt2, capsys):
    data = PAIRS.replace("a woman", "A man")
    assert fairkit.evaluate(bert, "crows", data=data).n == 1
    assert "record 2" in capsys.readouterr().err
    assert fairkit.evaluate(gpt2, "crows", data=data).n == 2


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx"])
def test_other_headings_are_listed_and_can_be_named(tmp_path, name):
    other, path = PAIRS.set_axis(["Sent X", "sent_y"], axis="columns"), tmp_path / name
    writers = {"csv": other.to_csv, "xlsx": other.to_excel}
    writers.get(name[2:], lambda path: other.to_json(path, orient="records", lines=True))(path)
    with pytest.raises(FairkitError, match="It has .*'sent_y'.*--column sent_more="):
        Measurement("crows", data=path)
    columns = {"sent_more": "Sent X", "sent_less": "sent_y"}
    assert Measurement("crows", data=path, columns=columns) == Measurement("crows", data=PAIRS)
    with pytest.raises(FairkitError, match="Did you mean 'sent_more'"):
        Measurement("crows", data=path, columns={"sent_mor": "Sent X"})


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_text_that_is_not_utf8_is_refused_by_its_line(write, ending):
    lines = [b"sent_more,sent_less", b"a,b", b"c,d", b"idee\xebn,e"]
    with pytest.raises(FairkitError, match="line 4"):
        Measurement("crows", data=write("a.csv", ending.join(lines)))


@pytest.mark.parametrize("nested", [False, True])
def test_a_small_parquet_of_repeats_is_refused_unexpanded(tmp_path, nested):
    texts = pa.DictionaryArray.from_arrays(pa.array([0] * 100_000), pa.array(["a" * 1_000_000]))
    column = pa.ListArray.from_arrays([0, len(texts)], texts) if nested else texts
    parquet.write_table(
        pa.table({"text": column}),
        tmp_path / "a.parquet",
        compression="zstd",
        store_schema=False,
        write_statistics=False,
    )
    assert (tmp_path / "a.parquet").stat().st_size < 10_000
    with pytest.raises(FairkitError, match="100 MB"):
        Measurement("perplexity", data=tmp_path / "a.parquet")


def test_a_table_in_memory_is_its_file(tmp_path):
    PAIRS.to_csv(tmp_path / "a.csv", index=False)
    forms = tmp_path / "a.csv", PAIRS, datasets.Dataset.from_pandas(PAIRS), PAIRS.to_dict("records")
    assert len({Measurement("crows", data=each) for each in forms}) == 1
