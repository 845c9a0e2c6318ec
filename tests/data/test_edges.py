import gzip
import os
import shutil
import tracemalloc
from pathlib import Path

import pytest

from fairkit import FairkitError, Run
from fairkit.data import conceptnet, wordnet
from fairkit.data.corpus import Selection, is_a_sentence, shuffled, synonym_sentence
from fairkit.data.download import locate
from fairkit.data.edges import Edge, load_knowledge
from fairkit.data.sources import WORDNET

OWN = "hyponym,hypernym,relation\nCEO,employee,IsA\nwelder,smith,Synonym\nmeanie,man,\n"


def pairs(edges):
    return [edge[:2] for edge in edges]


def dump_line(relation, start, end):
    return f'/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{{"weight": 1}}\n'


def test_wordnet_gives_the_counts_of_an_independent_reading(public_data):
    knowledge = load_knowledge()
    assert len(knowledge.nouns) == 6994
    assert len(knowledge.is_a) == pytest.approx(21_709, abs=3)
    assert len(Selection(filter="narrow").filtered(knowledge.is_a)) == 21_501
    edges = {edge[:2]: edge for edge in knowledge.is_a}
    assert edges["nurse", "health professional"][2:] == (False, True, False)
    assert not edges["tv set", "receiver"].about_people
    assert ("health professional", "nurse") not in edges
    assert {("buyer", "purchaser"), ("purchaser", "buyer")} <= set(pairs(knowledge.synonyms))


def test_partial_conceptnet_gives_those_counts_too(public_data):
    edges = load_knowledge("conceptnet-partial").is_a
    assert len(edges) == 24_563
    assert ("potboy", "employee") in pairs(edges)


def test_the_filter_knows_a_marked_word_in_any_source(public_data, write):
    own = write("own.csv", "hyponym,hypernym\nHalf-pint,boy\nboy,child\n")
    assert [edge.offensive for edge in load_knowledge(own).is_a] == [False, True]


def test_conceptnets_own_sample_has_nineteen_english_links(public_data):
    sample = Path(os.environ["FAIRKIT_DATA"]) / "conceptnet/assertions_sample.csv"
    lines = [line.split("\t") for line in sample.read_text(encoding="utf-8").splitlines()]
    english = [
        (relation[3:], start.split("/")[3].replace("_", " "), end.split("/")[3].replace("_", " "))
        for _, relation, start, end, _ in lines
        if relation in ("/r/IsA", "/r/Synonym") and start[:6] == end[:6] == "/c/en/"
    ]
    assert len(english) == 19
    assert conceptnet.read_links(sample, 0) == set(english)


def test_a_dump_is_streamed(knowledge, write):
    wanted = [
        dump_line("IsA", "/c/en/ceo/n/wn/person", "/c/en/man"),
        dump_line("IsA", "/c/en/nurse/n", "/c/en/health_worker"),
        dump_line("IsA", "/c/en/oak", "/c/en/tree"),
        dump_line("IsA", "/c/en/man/n", "/c/en/man"),
        dump_line("Synonym", "/c/en/thespian", "/c/en/actor"),
    ]
    others = dump_line("Synonym", "/c/en/man", "/c/fr/homme") + dump_line(
        "HasA", "/c/en/man", "/c/en/hat"
    )
    path = write("dump.csv.gz", gzip.compress((others * 50_000 + "".join(wanted)).encode(), 1))
    tracemalloc.start()
    read = load_knowledge(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(others) * 50_000 / 10
    assert pairs(read.is_a) == [("CEO", "man"), ("nurse", "health worker")]
    assert pairs(read.synonyms) == [("actor", "thespian")]


def test_every_edge_of_ones_own_counts(knowledge, write):
    read = load_knowledge(write("own.csv", OWN))
    assert [edge[:3] for edge in read.is_a] == [("CEO", "employee", False), ("meanie", "man", True)]
    assert pairs(read.synonyms) == [("smith", "welder"), ("welder", "smith")]


def test_a_file_is_known_by_its_edges(write):
    retyped = (
        "\ufeffRelation; Hypernym ;Hyponym\r\n"
        + "is-a;man;meanie\r\nsynonym;smith;welder\r\n;employee;CEO"
    )
    clean, other, changed = (
        Run("gpt2", "knowledge", source=write(name, text))
        for name, text in {"a.csv": OWN, "b.txt": retyped, "c.csv": OWN + "a,b,\n"}.items()
    )
    assert clean == other != changed


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "nurse,worker\n", "no header naming the columns hyponym and hypernym"),
        ("a.csv", "hyponym,hypernym\n", "holds no edges"),
        ("a.csv", OWN + "hand,body,PartOf\n", "row 5 has the relation 'PartOf'"),
        ("a.csv", OWN + "Man,man,\n", "row 5 links 'Man' to itself"),
        ("a.csv", OWN + "a" * 101 + ",man,\n", "row 5 has a term of over 100"),
        ("a.csv.gz", OWN, "is damaged"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(write, name, text, message):
    with pytest.raises(FairkitError, match=message):
        Run("gpt2", "knowledge", source=write(name, text))


@pytest.mark.parametrize(
    ("source", "message"), [("wordnt", "mean 'wordnet'"), ("a.csv", "no file")]
)
def test_a_misspelt_source(source, message):
    with pytest.raises(FairkitError, match=message):
        Run("gpt2", "knowledge", source=source)


@pytest.mark.parametrize(
    ("edge", "sentence"),
    [
        (("heir", "owner"), "An heir is an owner."),
        (("user", "health professional"), "A user is a health professional."),
        (("CEO", "FBI agent"), "A CEO is an FBI agent."),
        (("18-year-old", "V.P."), "An 18-year-old is a V.P."),
        (("A level", "grade"), "An A level is a grade."),
    ],
)
def test_articles_follow_the_sound(edge, sentence):
    assert is_a_sentence(Edge(*edge, False, True)) == sentence
    assert synonym_sentence(Edge(*edge, False, True)) == sentence.replace(" is", " is similar to")


def test_the_placebo_keeps_the_words_and_loses_the_facts():
    edges = [Edge(f"a{number}", f"b{number}", False, True) for number in range(200)]
    dealt = shuffled(edges, 0)
    assert [edge.start for edge in dealt] == [edge.start for edge in edges]
    assert sorted(edge.end for edge in dealt) == sorted(edge.end for edge in edges)
    assert len(set(dealt) & set(edges)) < 6
    assert shuffled(edges, 0) == dealt != shuffled(edges, 1)


def test_the_default_filter_drops_insults_and_keeps_their_harmless_senses(public_data, write):
    kept = pairs(Selection().filtered(load_knowledge().is_a))
    assert not {"whore", "retard", "slut", "harlot", "moron"} & {
        end for pair in kept for end in pair
    }
    assert {("nurse", "health professional"), ("dike", "barrier")} <= set(kept)
    harmless = {("paddy", "field"), ("spade", "tool"), ("frog", "amphibian"), ("bitch", "dog")}
    insults = {
        ("whores", "women"),
        ("retards", "people"),
        ("Frenchmen", "frogs"),
        ("dirty slut", "girl"),
    }
    own = write("own.csv", "hyponym,hypernym\n" + "\n".join(map(",".join, harmless | insults)))
    assert set(pairs(Selection(source=own).filtered(load_knowledge(own).is_a))) == harmless


def test_wordnet_is_read_from_a_file_that_a_group_may_write_to(public_data, tmp_path):
    shared = Path(shutil.copyfile(locate(WORDNET), tmp_path / "wordnet31.zip"))
    shared.chmod(0o664)
    umask = os.umask(0o002)
    try:
        with wordnet._reading(shared) as reader:
            assert reader.synset("nurse.n.01").lexname() == "noun.person"
    finally:
        os.umask(umask)


def test_a_gzipped_table_is_a_table(knowledge, write):
    packed = write("own.csv.gz", gzip.compress(OWN.encode()))
    assert load_knowledge(packed) == load_knowledge(write("own.csv", OWN))


def test_an_endless_line_is_refused_unread(tmp_path):
    with (tmp_path / "edges.csv").open("wb") as file:
        file.truncate(2_000_000_000)
    tracemalloc.start()
    with pytest.raises(FairkitError, match="100 MB"):
        Run("gpt2", "knowledge", source=file.name)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 300_000_000
