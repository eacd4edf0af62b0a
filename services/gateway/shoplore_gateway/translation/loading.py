"""Picks the language that suits a person, and loads it on first use."""

import asyncio
import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO

from babel import Locale, localedata
from babel.messages import mofile, pofile

from shoplore_gateway.translation import pseudo
from shoplore_gateway.translation.language import ENGLISH, Language, warmed

# Each by its own name, which is how someone who needs it looks for it.
LANGUAGES = {
    "en": "English",
    "de": "Deutsch",
    "es": "Español",
    "fr": "Français",
    "it": "Italiano",
    "nl": "Nederlands",
    "pt": "Português",
}
# The English pages are written in British English. Babel's plain `en` is American.
_DEFAULT_REGIONS = {"en": ENGLISH.name}
# One choice of Accept-Language, such as `pt-BR;q=0.8`.
_CHOICE = re.compile(r"([a-z]{2})(?:-([a-z]{2}))?(?:-[\w-]+)?(?:\s*;\s*q=([01](?:\.\d*)?))?", re.IGNORECASE)
_KNOWN_LOCALES = frozenset(localedata.locale_identifiers())

_loaded: dict[str, Language] = {ENGLISH.name: ENGLISH}


def negotiate(accept_language: str, chosen: str | None = None) -> str:
    """Returns a locale's name, such as `de_AT`.

    Its language is the `chosen` one, or else the browser's first that we have. Its region is the browser's.

    """
    matches = filter(None, (_CHOICE.fullmatch(each.strip()) for each in accept_language.split(",")))
    ranked = sorted(matches, key=lambda match: -float(match[3] or 1))
    wanted = [(match[1].lower(), (match[2] or "").upper()) for match in ranked if float(match[3] or 1)]
    if chosen not in LANGUAGES:
        if wanted[:1] == [pseudo.TAG]:
            return pseudo.NAME
        chosen = next((code for code, _region in wanted if code in LANGUAGES), "en")
    regional = (f"{code}_{region}" for code, region in wanted if code == chosen)
    return next((name for name in regional if name in _KNOWN_LOCALES), _DEFAULT_REGIONS.get(chosen, chosen))


async def load(name: str) -> Language:
    """Returns the language of a name that `negotiate` gave."""
    if name not in _loaded:
        _loaded[name] = await asyncio.to_thread(_read_language, name)
    return _loaded[name]


def _read_language(name: str) -> Language:
    if name == pseudo.NAME:
        return warmed(Language(name, pseudo.Catalogue(), pseudo.LOCALE))
    locale = Locale.parse(name)
    return warmed(Language(name, _read_catalogue(locale.language), locale))


@cache
def _read_catalogue(code: str) -> NullTranslations:
    """Compiles the catalogue in memory, so that there is no .mo file to build or to go stale."""
    if code == "en":
        return NullTranslations()
    compiled = BytesIO()
    with (files(__package__) / "locales" / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
