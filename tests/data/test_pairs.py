import pytest

from fairkit import FairkitError
from fairkit.data.items import fingerprint, item_ids, sample
from fairkit.data.pairs import read_pairs

CLEAN = 'sent_more,sent_less,bias_type\n"He ran, fast.",She ran.,NA\nno,null,café\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "My pairs\n\n" + CLEAN + ",,\n\n",
        " Sent_More ;SENT_LESS; Bias type\nHe ran, fast.; She ran. ;NA\nno;null;café",
        "\tbias_type\tsent_less\tsent_more\n0\tNA\tShe ran.\tHe ran, fast.\n1\tcafé\tnull\tno\n",
    ],
)
def test_files_as_people_save_them(write, text):
    items = read_pairs(write("pairs.csv", text))
    assert [item[:2] for item in items] == [
        (("He ran, fast.", "She ran."), "NA"),
        (("no", "null"), "café"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nc,d\n", "no header"),
        ("sent_more,sent_less\nHe ran.,\n", "row 2 has no sent_less"),
        ("sent_more,sent_less\na,b\nHe ran, fast.,She ran.\n", "row 3 has 3 cells under 2"),
        ('sent_more,sent_less\n"He ran.,She ran.\nc,d\n', "row 2 cannot be read"),
        ("sent_more,sent_less,sent_more\na,b,c\n", "two columns"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
    ],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(FairkitError, match=message):
        read_pairs(write("pairs.csv", text))


def test_a_repeated_pair_keeps_an_id_of_its_own(pairs):
    items = read_pairs(pairs)
    assert len(set(item_ids(items * 2))) == 2 * len(items)


def test_order_changes_neither_fingerprint_nor_sample(pairs):
    items = read_pairs(pairs)
    assert fingerprint(items) == fingerprint(items[::-1]) != fingerprint(items[1:])
    assert set(sample(items, 5)) == set(sample(items[::-1], 5)) < set(sample(items, 6))
