"""Make words compare equal whatever their letter case and accents."""

import re
import unicodedata

# Latin accents, Hebrew points and Arabic vowel marks. Other scripts' marks change the letter, so they stay.
_ACCENT = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f]")
# Letters that Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans({"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def fold(text: str) -> str:
    """The text in lower case and without accents: "Crème Brûlée" gives "creme brulee"."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN_LETTERS)
