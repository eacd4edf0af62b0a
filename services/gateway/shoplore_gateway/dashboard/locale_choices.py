"""The time zones, countries and languages that a form offers, and which of them a browser suggests."""

import re
import unicodedata
from dataclasses import dataclass
from importlib.resources import files

from aiohttp import hdrs, web
from babel.core import get_global

from shoplore_common.i18n import _, pgettext
from shoplore_gateway import translation
from shoplore_gateway.dashboard import reader_language
from shoplore_gateway.domain import places
from shoplore_gateway.domain.policy import Principal

Choices = list[tuple[str, str]]

# The languages in which redaction has been trained to find names.
REDACTED_LANGUAGES = frozenset({"en", "de", "es", "fr", "pt", "it", "nl"})

_OTHER_LANGUAGES = "ar bg bn ca cs da el fa fi he hi hr hu id ja ko nb pl ro ru sk sv sw th tr uk ur vi zh"
_OFFERED_LANGUAGES = REDACTED_LANGUAGES.union(_OTHER_LANGUAGES.split())
# The first part of a zone's name.
_REGIONS = {
    "Africa": _("Africa"),
    "America": pgettext("the continents", "America"),
    "Antarctica": _("Antarctica"),
    "Arctic": _("Arctic"),
    "Asia": _("Asia"),
    "Atlantic": _("Atlantic"),
    "Australia": _("Australia"),
    "Europe": _("Europe"),
    "Indian": _("Indian Ocean"),
    "Pacific": _("Pacific"),
}
_ZONE_TABLE = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8")
_COUNTRY_OF_ZONE = {
    zone: code for code, zone in re.findall(r"^(\w\w)\t\S+\t(\S+)", _ZONE_TABLE, re.MULTILINE)
}
# A browser may give a zone's older name, such as Asia/Calcutta for Asia/Kolkata.
_CURRENT_NAMES = {
    older: zone for older, zone in get_global("zone_aliases").items() if zone in _COUNTRY_OF_ZONE
} | {zone: zone for zone in _COUNTRY_OF_ZONE}
_ZONE_AND_COUNTRY = {name: (zone, _COUNTRY_OF_ZONE[zone]) for name, zone in _CURRENT_NAMES.items()}
# The first tag of Accept-Language, such as `pt-BR` or `zh-Hant-TW`.
_LANGUAGE_TAG = re.compile(r"([a-z]{2})\b(?:-[a-z]{4})?(?:-([a-z]{2})\b)?", re.IGNORECASE)


@dataclass(frozen=True)
class Locale:
    timezone: str
    country: str | None
    language: str | None


@dataclass(frozen=True)
class LocaleChoices:
    chosen: Locale
    zones: Choices
    countries: Choices
    languages: Choices
    # For the script: the zone and country to choose, by the name that a browser gives its zone.
    zone_and_country: dict[str, tuple[str, str]]


def suggested(request: web.Request, person: Principal) -> Locale:
    """Guesses from a chosen language and Accept-Language. The zone is known if the country has just one."""
    tag = _LANGUAGE_TAG.match(request.headers.get(hdrs.ACCEPT_LANGUAGE, ""))
    language, country = (tag[1].lower(), (tag[2] or "").upper()) if tag else ("", "")
    language = reader_language.chosen(request, person) or language
    zones = [zone for zone, code in _COUNTRY_OF_ZONE.items() if code == country]
    return Locale(
        timezone=zones[0] if len(zones) == 1 else "UTC",
        country=country if country in places.COUNTRIES else None,
        language=language if language in places.LANGUAGES else None,
    )


def around(chosen: Locale) -> LocaleChoices:
    """Returns the choices in the reader's language. They always include the chosen ones."""
    # Babel has one file for a locale, which was read when the language was loaded.
    names = translation.current().locale
    countries = {code: names.territories.get(code, name) for code, name in places.COUNTRIES.items()}
    codes = _OFFERED_LANGUAGES | {chosen.language} if chosen.language else _OFFERED_LANGUAGES
    languages = {code: _with_capital(names.languages.get(code, code)) for code in codes}
    not_set = ("", pgettext("of a country or a language", "Not set"))
    return LocaleChoices(
        chosen=chosen,
        zones=_by_label({zone: city(zone) for zone in {*_COUNTRY_OF_ZONE, "UTC", chosen.timezone}}),
        countries=[not_set, *_by_label(countries)],
        languages=[not_set, *_by_label(languages)],
        zone_and_country=_ZONE_AND_COUNTRY,
    )


def city(zone: str) -> str:
    """Names a zone by its city first, so that typing the city's first letters finds it: "Wien (Europa)"."""
    *regions, name = zone.replace("_", " ").split("/")
    if not regions:
        return name
    # Babel lists only the cities that are spelt otherwise than in the zone's name.
    name = translation.current().locale.time_zones.get(zone, {}).get("city", name)
    return f"{name} ({translation.translate(_REGIONS.get(regions[0], regions[0]))})"


def _with_capital(name: str) -> str:
    """French has "allemand" in a sentence, and "Allemand" in a list."""
    return name[:1].upper() + name[1:]


def _by_label(labels: dict[str, str]) -> Choices:
    """Sorts without letter case and accents, so that "Österreich" is under O and not after Z."""

    def letters(choice: tuple[str, str]) -> str:
        decomposed = unicodedata.normalize("NFKD", choice[1].casefold())
        return "".join(each for each in decomposed if not unicodedata.combining(each))

    return sorted(labels.items(), key=letters)
