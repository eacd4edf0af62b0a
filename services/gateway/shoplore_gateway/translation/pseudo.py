"""A made-up language that shows what is not marked for translation: whatever is left in Latin letters.

A browser gets it by asking for `en-XA` first, the tag that Android and Chromium use for the same purpose.
"""

import re
from gettext import NullTranslations
from string import ascii_letters

from babel import Locale

TAG = ("en", "XA")
NAME = "en_XA"
# Its months, countries and lists are Greek, so they have no Latin letters either.
LOCALE = Locale("el")

_LOOK_ALIKES = str.maketrans(ascii_letters, "áƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ")
_NOT_WORDS = re.compile(r"(%\(\w+\)s|<[^>]*>|&\w+;)")


class Catalogue(NullTranslations):
    def gettext(self, message: str) -> str:
        parts = _NOT_WORDS.split(message)
        parts[::2] = [words.translate(_LOOK_ALIKES) for words in parts[::2]]
        return "".join(parts)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return self.gettext(message)
