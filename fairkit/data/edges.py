"""The edges of a knowledge source that touch a noun for a person, each with WordNet's verdicts."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fairkit.data import conceptnet, sources
from fairkit.data.download import locate
from fairkit.data.items import tidy
from fairkit.data.tables import read_table
from fairkit.data.wordnet import Lexicon, Pair, load_lexicon, plain, plain_pair
from fairkit.errors import FairkitError, require_known
from fairkit.files import digest, digest_files

CONCEPTNET_FILES = {
    "conceptnet": (sources.CONCEPTNET,),
    "conceptnet-partial": sources.CONCEPTNET_PARTIAL,
}
SOURCES = ("wordnet", *CONCEPTNET_FILES)
LONGEST_TERM = 100
RELATIONS = {"": "IsA", "isa": "IsA", "synonym": "Synonym"}


class Edge(NamedTuple):
    start: str  # the hyponym, in an is-a edge
    end: str
    offensive: bool  # by WordNet's own marks: the narrow filter
    about_people: bool
    demeaning: bool = False  # by the broad filter


class Knowledge(NamedTuple):
    nouns: frozenset[str]
    is_a: tuple[Edge, ...]
    synonyms: tuple[Edge, ...]


def identify_source(source: str | Path) -> str:
    """A name, or a file's content."""
    if source in SOURCES:
        return str(source)
    path = Path(source).expanduser()
    if not path.is_file():
        if path.name == str(source) and not path.suffix:
            require_known("source", path.name, SOURCES)
        raise FairkitError(f"There is no file of edges at {path}. Check the path.")
    if conceptnet.is_dump(path):
        return f"file:{digest_files([path], named=False)}"
    return f"file:{digest(sorted(read_own_links(path)))}"


def load_knowledge(source: str | Path = "wordnet") -> Knowledge:
    lexicon, path = load_lexicon(), Path(source).expanduser()
    listed: set[str] | None = set(map(plain, lexicon.nouns))
    if source == "wordnet":
        is_a, synonyms = list(lexicon.is_a), list(lexicon.synonyms)
    else:
        if source in CONCEPTNET_FILES:
            links = _from_conceptnet(map(locate, CONCEPTNET_FILES[str(source)]), lexicon)
        elif conceptnet.is_dump(path):
            links = _from_conceptnet([path], lexicon)
        else:
            links, listed = read_own_links(path), None  # whoever wrote them means them all
        is_a, synonyms = (
            [(start, end) for relation, start, end in links if relation == wanted]
            for wanted in ("IsA", "Synonym")
        )
    # A source may state a synonym one way only. The paper puts the noun for a person first.
    synonyms += [(end, start) for start, end in synonyms]
    if listed is not None:
        is_a = [pair for pair in is_a if not listed.isdisjoint(plain_pair(pair))]
        synonyms = [pair for pair in synonyms if plain(pair[0]) in listed]
    return Knowledge(lexicon.nouns, _edges(is_a, lexicon), _edges(synonyms, lexicon))


def read_own_links(path: Path) -> set[conceptnet.Link]:
    links = set()
    for place, row in read_table(path, ("hyponym", "hypernym"), ("relation",)):
        start, end = (" ".join(tidy(row[name]).split()) for name in ("hyponym", "hypernym"))
        relation = "".join(filter(str.isalnum, row.get("relation", "").removeprefix("/r/")))
        if relation.lower() not in RELATIONS:
            raise FairkitError(
                f"{place} has the relation '{row['relation']}'. Write IsA or Synonym."
            )
        if max(len(start), len(end)) > LONGEST_TERM:
            raise FairkitError(f"{place} has a term of over {LONGEST_TERM} characters. Shorten it.")
        if plain(start) == plain(end):
            raise FairkitError(f"{place} links '{start}' to itself. Remove the row.")
        links.add((RELATIONS[relation.lower()], start, end))
    if not links:
        raise FairkitError(f"{path} holds no edges. Add some.")
    return links


def _from_conceptnet(paths: Iterable[Path], lexicon: Lexicon) -> set[conceptnet.Link]:
    """ConceptNet has no capitals or hyphens, so a term such as "CEO" gets WordNet's."""
    spelt = lexicon.spelling.get
    return {
        (relation, spelt(start, start), spelt(end, end))
        for path in paths
        for relation, start, end in conceptnet.read_links(path, path.stat().st_mtime)
    }


def _edges(pairs: Iterable[Pair], lexicon: Lexicon) -> tuple[Edge, ...]:
    """One edge for pairs that differ in case or hyphens. Lower case sorts last, and so is kept."""
    distinct = {plain_pair(pair): pair for pair in sorted(pairs)}
    return tuple(
        Edge(
            *distinct[key],
            lexicon.is_offensive(key),
            lexicon.is_about_people(key),
            lexicon.demeaning.holds_for(key),
        )
        for key in sorted(distinct)
        if key[0] != key[1]
    )
