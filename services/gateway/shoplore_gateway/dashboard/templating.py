"""The Jinja environment. It escapes all output, and an undefined name is an error."""

from ipaddress import ip_address

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from yarl import URL

from shoplore_common import places
from shoplore_common.contracts import business, facts
from shoplore_common.i18n import Template, Translatable, Value
from shoplore_gateway import translation
from shoplore_gateway.dashboard import access_summary, assets, highlight, locale_choices, messages, times
from shoplore_gateway.domain import client_setup
from shoplore_gateway.domain.policy import Permission


def is_loopback(origin: str) -> bool:
    """Whether only the machine that runs Shoplore can reach this address."""
    host = URL(origin).host or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def _gettext(message: str, /, **values: Value) -> Markup:
    return translation.current().write_html(Template(message, values))


def _ngettext(singular: str, plural: str, count: int, /, **values: Value) -> Markup:
    return translation.current().write_html(Template(singular, values | {"count": count}, plural=plural))


def _pgettext(context: str, message: str, /, **values: Value) -> Markup:
    return translation.current().write_html(Template(message, values, context=context))


def _translate_if_marked(value: object) -> object:
    """Runs on all that a template prints, so a sentence marked in Python needs no filter."""
    return translation.translate(value) if isinstance(value, Translatable) else value


environment = Environment(
    extensions=["jinja2.ext.i18n"],
    finalize=_translate_if_marked,
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.policies["ext.i18n.trimmed"] = True
# `{% trans %}` then hands its values to the functions below, which write numbers, days and lists too.
environment.newstyle_gettext = True  # type: ignore[attr-defined]
environment.globals.update(
    gettext=_gettext,
    ngettext=_ngettext,
    pgettext=_pgettext,
    language=translation.current,
    assets=assets.URLS,
    Permission=Permission,
    ROLES=messages.ROLES,
    ROLE_LABELS=messages.ROLE_LABELS,
    VISIBILITY_CHOICES=messages.VISIBILITY_CHOICES,
    SEES_CHOICES=messages.SEES_CHOICES,
    REDACTED_LANGUAGES=locale_choices.REDACTED_LANGUAGES,
    VISIBILITY_LABELS=facts.VISIBILITY_LABELS,
    CONTACT_DETAILS=messages.CONTACT_DETAILS,
    PRIVATE_WORDS=messages.PRIVATE_WORDS.pattern,
    TITLES=business.TITLES,
    SOURCES=facts.SOURCE_LABELS,
    FACT_CAP=facts.FACT_CAP,
    DOCUMENT_CAP=facts.DOCUMENT_CAP,
    reach_of=access_summary.Reach.of,
    client_setup=client_setup,
    difference=highlight.difference,
)
environment.filters.update(
    translate=translation.translate,
    counted=messages.counted,
    replaced=messages.replaced,
    highlighted=highlight.highlighted,
    with_code=highlight.with_code,
    changes=messages.changes,
    private_words=messages.find_private_words,
    author=messages.author,
    place=places.marked,
    city=locale_choices.city,
    local=times.local,
    day=times.day,
    moment=times.moment,
    moment_in_utc=times.moment_in_utc,
    time_of_day=times.time_of_day,
)
environment.tests.update(past=times.is_past, loopback=is_loopback)
