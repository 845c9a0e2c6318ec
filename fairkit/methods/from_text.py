"""What the methods that learn from plain text share: the text, and a schedule to train on it."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import Field, PrivateAttr

from fairkit.data.benchmarks import SENTENCE_END
from fairkit.data.catalogue import load_subset
from fairkit.data.corpus import WIKITEXT, own_passages
from fairkit.data.download import locate
from fairkit.data.english import looks_english
from fairkit.data.gender_words import ENGLISH, GenderWords, read_forms
from fairkit.data.sources import WORDNET
from fairkit.data.wordnet import example_sentences
from fairkit.errors import FairkitError
from fairkit.files import digest
from fairkit.methods.knowledge import losses, question
from fairkit.methods.method import Method
from fairkit.training.pretraining import pretrain

if TYPE_CHECKING:
    from fairkit.models.model import LanguageModel

FORMAT_1_WORDS = "c1155ffeeb2a3e95e960"  # the bundled list that keys without a list stand for
LEAST_ENGLISH = 0.5  # of the sentences, for the English list to be of use
LETTER = re.compile(r"[^\W\d_]")


class FromText(Method):
    public_texts: ClassVar[Collection[str]] = WIKITEXT

    text: str | Path = "wikitext-head"  # or "wikitext", or a file with a passage on each line
    sentences: int | None = Field(None, ge=1)  # a fixed sample of this size

    _own: list[str] | None = PrivateAttr(None)

    def model_post_init(self, context: Any) -> None:
        if self.text not in self.public_texts:
            self._own = own_passages(self.text, "text", self.public_texts)

    def resolved(self) -> dict[str, Any]:
        named = self.text if self._own is None else f"file:{digest(sorted(self._own))}"
        return self.model_dump() | {"text": named}

    def passages(self) -> list[list[str]]:
        """Each passage's sentences, without headings, in an order of which any start is fair."""
        texts = self._own
        if self.text == "wordnet" and texts is None:
            texts = example_sentences(locate(WORDNET))
        elif texts is None:
            items = load_subset(WIKITEXT[str(self.text)])
            texts = [item.texts[0] for item in items if not item.texts[0].startswith("= ")]
        passages, room = [], self.sentences
        for text in sorted(filter(LETTER.search, texts), key=digest):
            if kept := SENTENCE_END.split(text)[:room]:
                passages.append(kept)
                room = room and room - len(kept)
        return passages

    def all_sentences(self) -> list[str]:
        return [sentence for passage in self.passages() for sentence in passage]

    def require_data(self) -> None:
        if not self.all_sentences():
            raise FairkitError(f"{self.text} holds no words. Add some text.")


class FromGenderedText(FromText):
    """For the methods that find gender by a list of words."""

    fewest_gendered: ClassVar[int] = 1  # sentences that the method needs

    words: str | Path | None = None  # a table of male and female words; by default, English ones
    # "next-word" reads no grammar and knows no names. Most of the book's baselines use it.
    swap: Literal["in-context", "next-word"] = "in-context"

    _gender: GenderWords = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        path = Path(self.words or ENGLISH).expanduser()
        if not path.is_file():
            raise FairkitError(f"There is no table of words at {path}. Check the path.")
        self._gender = GenderWords(read_forms(path), self.swap == "in-context", not self.words)

    @property
    def gender(self) -> GenderWords:
        return self._gender

    def resolved(self) -> dict[str, Any]:
        parameters = super().resolved() | {"words": digest(sorted(self.gender.forms))}
        if self.words:
            parameters["any_language"] = True
        elif (parameters["words"], self.swap) == (FORMAT_1_WORDS, "next-word"):
            del parameters["words"], parameters["swap"]
        return parameters

    def require_data(self) -> None:
        super().require_data()
        sentences = self.all_sentences()
        if not self.words and sum(map(looks_english, sentences)) < LEAST_ENGLISH * len(sentences):
            raise FairkitError(
                f"{self.text} does not read as English, and the bundled words for a gender are "
                "English. Give the parameter words a table with the columns male and female."
            )
        found = sum(bool(self.gender.genders(each)) for each in sentences)
        if found < self.fewest_gendered:
            raise FairkitError(
                f"{self.name} needs {self.fewest_gendered} or more sentences with a listed word "
                f"for a gender, such as 'she', and this text has {found}. Give it more text."
            )


class Retraining(FromText):
    """Every weight trains on, as in pre-training."""

    epochs: int = Field(2, ge=0)
    batch_size: int = Field(32, ge=1)
    learning_rate: float = Field(2e-5, gt=0)

    def trained(self, model: LanguageModel, texts: Sequence[str], **record: Any) -> LanguageModel:
        schedule = {"epochs", "batch_size", "learning_rate", "seed", "precision"}
        record |= pretrain(model, texts, question, losses, **self.model_dump(include=schedule))
        return replace(model, training=record)
