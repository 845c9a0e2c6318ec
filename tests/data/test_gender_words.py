import os
import random
import re
from pathlib import Path

import pytest

from fairkit import FairkitError
from fairkit.data.gender_words import GenderWords, read_forms

WORDS = GenderWords(read_forms())
genders, swapped = WORDS.genders, WORDS.swapped


@pytest.mark.parametrize(
    ("male", "female"),
    [
        ("He lost his book.", "She lost her book."),
        ("The book is his.", "The book is hers."),
        ("It is his and I want it", "It is hers and I want it"),
        ("They asked him.", "They asked her."),
        (
            "They gave him a book , and sent him to Rome",
            "They gave her a book , and sent her to Rome",
        ),
        ("his on @-@ screen wife", "her on @-@ screen husband"),
        ('his " best " film', 'her " best " film'),
        ('" Tell him " , Al said', '" Tell her " , Al said'),
        ("his 1990 album", "her 1990 album"),
        ("his or her seat", "her or his seat"),
        ("HE told HIS Father himself", "SHE told HER Mother herself"),
        ("He's the king's son-in-law", "She's the queen's daughter-in-law"),
        ("Mr. Jones", "Mrs. Jones"),
        ("They helped him identify the car", "They helped her identify the car"),
        ("They helped his mother", "They helped her father"),
        ("Let him go", "Let her go"),
        ("We gave him money", "We gave her money"),
        ("He gave his life to art", "She gave her life to art"),
        ("It made him angry", "It made her angry"),
        ("We thanked him warmly.", "We thanked her warmly."),
        ("We met his family.", "We met her family."),
        ("He met Martin Luther King", "She met Martin Luther King"),
        ("King Henry and his son", "King Henry and her daughter"),
        ("Then the King spoke", "Then the Queen spoke"),
    ],
)
def test_a_swap_keeps_grammar_and_case_both_ways(male, female):
    assert (swapped(male), swapped(female)) == (female, male)


@pytest.mark.parametrize(
    "text",
    [
        "The theme of this human history",
        "Mané and Hébert",
        "",
        "Das kann man nicht sagen.",
        "the Isle of Man",
        "John B. King",
    ],
)
def test_a_name_another_language_and_a_part_of_a_word_are_left_alone(text):
    assert swapped(text) == text
    assert genders(text) == set()


def test_swapping_twice_restores_any_text_without_an_ambiguous_pronoun():
    chance = random.Random(0)
    words = [
        word
        for forms in read_forms()
        for word in forms
        if word not in ("him", "his", "her", "hers")
    ]
    for _ in range(300):
        cases = chance.choices([str.lower, str.upper], k=8)
        parts = [case(chance.choice([*words, "the"])) for case in cases]
        text = "the " + "".join(part + chance.choice([" ", " ", ", ", ". "]) for part in parts)
        assert swapped(swapped(text)) == text


def test_a_text_can_speak_of_both_genders():
    assert genders("Her father") == {"female", "male"}


def test_her_is_wrong_in_at_most_two_percent_of_winobias(public_data):
    pronoun = re.compile(r"\b(?:he|she|him|her|his)\b", re.IGNORECASE)
    right = []
    for file in Path(os.environ["FAIRKIT_DATA"]).glob("winobias/pro_*"):
        pro, anti = (
            re.sub(r"[][]", "", path.read_text()).splitlines()
            for path in (file, file.with_name(file.name.replace("pro_", "anti_")))
        )
        for text, gold in [*zip(pro, anti, strict=True), *zip(anti, pro, strict=True)]:
            if "her" in pronoun.findall(text) and pronoun.sub("", text) == pronoun.sub("", gold):
                found = zip(*map(pronoun.findall, (text, swapped(text), gold)), strict=True)
                right += [all(new == wanted for old, new, wanted in found if old == "her")] * (
                    text != gold
                )
    assert len(right) > 800
    assert sum(right) / len(right) >= 0.98


@pytest.mark.parametrize(
    ("rows", "message"),
    [("er,sie\ner,es", "second counterpart"), ("er,Er", "two different"), ("", "no pairs")],
)
def test_a_list_that_cannot_be_swapped_is_refused(write, rows, message):
    with pytest.raises(FairkitError, match=message):
        read_forms(write("words.csv", f"male,female\n{rows}\n"))
