"""The time zones, countries and languages that a business can choose."""

from importlib.resources import files

from shoplore_common.i18n import _

_TZDATA = files("tzdata")

TIME_ZONES = sorted((_TZDATA / "zones").read_text(encoding="utf-8").split())
# Names by ISO 3166 code.
COUNTRIES = dict(
    line.split("\t")
    for line in (_TZDATA / "zoneinfo" / "iso3166.tab").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
)

_ISO_639_1 = """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee
    el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io
    is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn
    mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se
    sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo
    wa wo xh yi yo za zh zu
"""
LANGUAGES = frozenset(_ISO_639_1.split())

_ZONES_IN_ANY_CASE = {zone.lower(): zone for zone in TIME_ZONES}


def time_zone(name: str) -> str:
    if zone := _ZONES_IN_ANY_CASE.get(name.strip().lower()):
        return zone
    raise ValueError(_("Give a time zone by its IANA name, such as Europe/London."))


def country(code: str) -> str:
    code = code.strip().upper().replace("UK", "GB")
    if code in COUNTRIES:
        return code
    raise ValueError(_("Give a country by its two-letter code, such as GB."))


def language(code: str) -> str:
    code = code.strip().lower()
    if code in LANGUAGES:
        return code
    raise ValueError(_("Give a language by its two-letter code, such as en or de."))
