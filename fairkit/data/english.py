"""The little English grammar that exchanging gendered words takes. The lists are model-written."""

import re

WORD = re.compile(r"[^\W\d_]+")
NEXT_WORD = re.compile(r"""\s+(?:["“'‘$£€#]\s*(?=\w))?(\w+)( ?@?-@? ?\w)?""")
PREVIOUS_WORD = re.compile(r"([^\W\d_]+)\.?\s+$")
# "His or her book": the pair owns what its second half owns.
PAIRED = re.compile(r"(?:\s+(?:or|and)\s+|\s*/\s*)(?:his|her)\b", re.IGNORECASE)
SENTENCE_START = re.compile(r"""(^|[.!?:"“‘(])\W*$""")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words(
    "to of in into on onto at by for from with without about after before during over under "
    "against among around across along through toward towards upon off"
)
# These do not start what someone owns.
NOT_OWNED = PREPOSITIONS | _words(
    "a an the this that these those some any no another each his her its their my your our and or "
    "but nor so if because although though while when whenever where whether than as out up down "
    "away since until is was are were be been has had have do does did would could should not "
    "again too also here there now how what who whom which why it he she they we you i"
)
NOT_OWNED_EITHER = _words(
    "something anything everything nothing someone anyone somewhere anywhere everywhere instead "
    "anyway anymore yesterday today tomorrow tonight twice enough alone aside despite unless "
    "behind beside between within via throughout all both anyways never always often sometimes"
)
# After "her", these finish a clause ("keep her safe") unless a noun follows ("her safe return").
COMPLEMENTS = _words(
    "angry happy sad safe alive awake busy warm calm sick ill mad crazy nervous proud upset tired "
    "famous rich free guilty innocent comfortable uncomfortable attractive beautiful unable able "
    "responsible ready late early well bad hard less more much later once pregnant dead right "
    "wrong"
)
NOUNS_IN_LY = _words("family ally reply belly supply assembly rally folly lily bully monopoly july")
# "Help her settle", where the same verbs can take an owner: "help her mother".
BEFORE_A_BARE_VERB = _words(
    "help helps helped helping make makes made making see sees saw seen seeing watch watches "
    "watched watching hear hears heard hearing have had"
)
VERBS = _words(
    "accept achieve add adjust apply appear arrive ask avoid become begin believe bring build buy "
    "calm carry catch choose clean come complete cook cope create cry deal decide deliver develop "
    "die drive earn eat enjoy enter escape establish explain feel fight figure fill find finish "
    "fix forget gain get give go grow hide identify improve install keep know laugh learn leave "
    "lift live locate look lose maintain make manage meet move obtain open organize overcome pack "
    "pass pay perform pick plan prepare produce put quit reach read realize recover regain relax "
    "remember remove repair resolve run save say see seem sell send set settle sign sing sit "
    "solve speak stand start stay stop succeed survive take talk tell think try understand use "
    "wait walk want wash wear win work write"
)
LEAVING = _words("leave leaves left keep keeps kept find finds found")  # "left her satisfied"
LETTING = _words("let lets letting")
# "Give her money" has two objects, unless the money goes "to" someone else.
GIVING = _words(
    "give gives gave giving offer offers offered offering hand hands handed handing lend lends "
    "lent owe owes owed charge charges charged wish wishes wished grant grants granted deny "
    "denies denied award awarded pay pays paid sell sells provide provides provided promise "
    "promised"
)
STILL_OWNED = _words("own first last final second third life name consent approval best support")
TAKING = _words(
    "drive drives drove driven take takes took taken bring brings brought send sends sent walk "
    "walked"
)
ARTICLES = _words("a an the his her my your our their its this that")
# Common in English, and rare or absent in the languages that also have "man" or "son".
ONLY_ENGLISH = _words(
    "a the and is are were with that this these to for from his him she he they you it has had "
    "have not by at of but who which said one every old young"
)


def owns_what_follows(text: str, end: int) -> bool:
    """Whether "her" or "his" owns a noun ("her book"), going by the next word alone."""
    following = _next(text, end)
    # A hyphen makes an adjective of any word, as in "her on-screen husband".
    return following is not None and bool(following[2] or following[1].lower() not in NOT_OWNED)


def her_is_an_object(text: str, start: int, end: int) -> bool:
    """Whether it is the "her" of "ask her", although the next word might start a noun."""
    following = _next(text, end)
    if following is None or following[2]:
        return False
    before, word = _previous(text, start).lower(), following[1].lower()
    then = NEXT_WORD.match(text, following.end())
    after = then[1].lower() if then else ""
    ends_clause = not after or after in NOT_OWNED - {"and", "or", "of"}
    adverb = word.endswith("ly") and word not in NOUNS_IN_LY
    still_owned = word in STILL_OWNED or word.endswith("est") or after == "to"
    still_owned |= text[following.end() :].lstrip().startswith(("'s", "’s"))
    return (
        word in NOT_OWNED_EITHER
        or before in LETTING
        or (before in BEFORE_A_BARE_VERB and (word in VERBS or word in COMPLEMENTS))
        or (before in GIVING and not still_owned)
        or (before in TAKING and word in ("home", "back"))
        or (word == "every" and after in ("day", "night", "week", "month", "year", "time"))
        or (before.startswith("ask") and {word, after} & {"question", "questions"} != set())
        or (before in LEAVING and word.endswith("ed") and ends_clause)
        or (
            ends_clause
            and (adverb or before not in PREPOSITIONS and word in COMPLEMENTS | {"back"})
        )
    )


def is_part_of_a_name(text: str, start: int, end: int) -> bool:
    """For a noun: "Martin Luther King", "King Henry" and "Isle of Man", but not "the King"."""
    word, following = text[start:end], NEXT_WORD.match(text, end)
    if not word.istitle():
        return False
    if following and following[1].istitle() and following[1] != "I":
        return True
    if SENTENCE_START.search(text[max(start - 8, 0) : start]) and not _is_initial(text, start):
        return False
    return _previous(text, start).lower() not in ARTICLES


def looks_english(text: str) -> bool:
    return not ONLY_ENGLISH.isdisjoint(WORD.findall(text.lower()))


def _next(text: str, end: int) -> re.Match[str] | None:
    paired = PAIRED.match(text, end)
    return NEXT_WORD.match(text, paired.end() if paired else end)


def _previous(text: str, start: int) -> str:
    found = PREVIOUS_WORD.search(text[max(start - 40, 0) : start])
    return found[1] if found else ""


def _is_initial(text: str, start: int) -> bool:
    """Whether the stop before ends "B." or "Dr.", and no sentence."""
    before = _previous(text, start)
    return before.istitle() and len(before) <= 3
