"""The time zones, countries and languages that a form offers, and which of them a browser suggests."""

import re
from dataclasses import dataclass
from importlib.resources import files

from aiohttp import hdrs, web
from babel.core import get_global

from shoplore_gateway.domain import places

Choices = list[tuple[str, str]]

# The languages in which redaction has been trained to find names.
REDACTED_LANGUAGES = frozenset({"en", "de", "es", "fr", "pt", "it", "nl"})

_LANGUAGE_NAMES = {
    "en": "English", "de": "Deutsch", "es": "Español", "fr": "Français", "it": "Italiano",
    "nl": "Nederlands", "pt": "Português", "ar": "Arabic", "bn": "Bengali", "bg": "Bulgarian",
    "ca": "Catalan", "zh": "Chinese", "hr": "Croatian", "cs": "Czech", "da": "Danish", "fi": "Finnish",
    "el": "Greek", "he": "Hebrew", "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian", "ja": "Japanese",
    "ko": "Korean", "nb": "Norwegian", "fa": "Persian", "pl": "Polish", "ro": "Romanian", "ru": "Russian",
    "sk": "Slovak", "sw": "Swahili", "sv": "Swedish", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian",
    "ur": "Urdu", "vi": "Vietnamese",
}  # fmt: skip
_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
_ZONE_TABLE = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8")
_COUNTRY_OF_ZONE = {
    zone: code for code, zone in re.findall(r"^(\w\w)\t\S+\t(\S+)", _ZONE_TABLE, re.MULTILINE)
}
# A browser may give a zone's older name, such as Asia/Calcutta for Asia/Kolkata.
_COUNTRY_OF_OLDER_NAME = {
    older: _COUNTRY_OF_ZONE[zone]
    for older, zone in get_global("zone_aliases").items()
    if zone in _COUNTRY_OF_ZONE
}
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
    # For the script, which knows the browser's zone and picks the country to match.
    country_of_zone: dict[str, str]


def suggested(request: web.Request) -> Locale:
    """Guesses from Accept-Language. The zone is known only for a country that has just one."""
    tag = _LANGUAGE_TAG.match(request.headers.get(hdrs.ACCEPT_LANGUAGE, ""))
    language, country = (tag[1].lower(), (tag[2] or "").upper()) if tag else ("", "")
    zones = [zone for zone, code in _COUNTRY_OF_ZONE.items() if code == country]
    return Locale(
        timezone=zones[0] if len(zones) == 1 else "UTC",
        country=country if country in places.COUNTRIES else None,
        language=language if language in places.LANGUAGES else None,
    )


def around(chosen: Locale) -> LocaleChoices:
    """Returns the choices, which always include the chosen ones."""
    zones = {zone for zone in places.TIME_ZONES if zone.startswith(_REGIONS)} | {"UTC", chosen.timezone}
    languages = dict(_LANGUAGE_NAMES)
    if chosen.language:
        languages.setdefault(chosen.language, chosen.language)
    return LocaleChoices(
        chosen=chosen,
        zones=_by_label({zone: city(zone) for zone in zones}),
        countries=[("", "Not set"), *_by_label(places.COUNTRIES)],
        languages=[("", "Not set"), *languages.items()],
        country_of_zone=_COUNTRY_OF_OLDER_NAME | _COUNTRY_OF_ZONE,
    )


def city(zone: str) -> str:
    """Names a zone by its city first, so that typing the city's first letters finds it in a list."""
    *regions, name = zone.replace("_", " ").split("/")
    return f"{name} ({regions[0]})" if regions else name


def _by_label(labels: dict[str, str]) -> Choices:
    return sorted(labels.items(), key=lambda choice: choice[1])
