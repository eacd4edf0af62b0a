"""Rows in languages with little or no corpus, so that a word is never a name just for being unfamiliar."""

import random
from itertools import accumulate

from .dictionaries import Dictionaries, common_words
from .rows import Part, Row

# Each language, with the locale that gives its names.
NAME_LOCALES = {
    "ca": "es_CA", "cs": "cs_CZ", "da": "da_DK", "el": "el_GR", "fa": "fa_IR", "fi": "fi_FI", "he": "he_IL",
    "hi": "hi_IN", "hu": "hu_HU", "ko": "js/ko", "nb": "no_NO", "ro": "ro_RO", "ru": "js/ru", "uk": "uk_UA",
    "vi": "vi_VN", "fil": "es_MX", "bg": "bg_BG", "lt": "lt_LT", "lv": "lv_LV", "sk": "sk_SK",
    "sl": "sl_SI", "ur": "js/ur", "is": "is_IS", "ar": "ar_AA", "pl": "pl_PL",
    "id": "id_ID", "tr": "tr_TR", "sv": "sv_SE",
}  # fmt: skip
_WORDS = 15_000
_TOO_COMMON_FOR_A_NAME = 300
_FLATTENING = 0.75  # Rare words are drawn more often than they occur.
_MARKS = [" "] * 14 + [", ", ", ", ": ", ". ", " - "]


class ForeignText:
    """Words drawn by their frequency. The rows mean nothing, but they look like the language."""

    def __init__(self, rng: random.Random, known: Dictionaries) -> None:
        self._rng, self._known = rng, known
        self._words: dict[str, tuple[list[str], list[float]]] = {}
        for language in NAME_LOCALES:
            words = {
                word: frequency**_FLATTENING
                for rank, (word, frequency) in enumerate(common_words(language, _WORDS).items())
                if rank < _TOO_COMMON_FOR_A_NAME or word not in known.common_names
            }
            self._words[language] = list(words), list(accumulate(words.values()))

    def row(self) -> Row:
        rng = self._rng
        language = rng.choice(list(NAME_LOCALES))
        text = self._phrase(language, rng.randint(1, 7)).capitalize()
        if rng.random() < 0.3:
            ware = rng.choice(self._known.words[language][rng.choice(["food", "thing"])])
            price = f"{rng.choice([': ', ' ', ' - '])}{rng.randint(2, 400)}"
            return [Part("", rng.choice([f"{text}: {ware.capitalize()}", f"{ware} {text.lower()}"]) + price)]
        if rng.random() < 0.3:
            names = self._known.names[NAME_LOCALES[language]]
            parts = rng.choice([["first"], ["first", "last"], ["first", "last"]])
            name = " ".join(rng.choice(names[part]) for part in parts)
            before = rng.choice(["", f"{text} ", f"{text} ", f"{text}: "])
            return [Part("", before), Part("person", name), Part("", f" {self._phrase(language, 3)}")]
        after = self._phrase(language, rng.randint(1, 4))
        return [
            Part(
                "",
                text + rng.choice([f" {after}", f": {after.capitalize()}", f" {rng.randint(1, 24)} {after}"]),
            )
        ]

    def _phrase(self, language: str, length: int) -> str:
        words, weights = self._words[language]
        first, *rest = self._rng.choices(words, cum_weights=weights, k=length)
        return first + "".join(self._rng.choice(_MARKS) + word for word in rest)
