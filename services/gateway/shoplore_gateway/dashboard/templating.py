"""The Jinja environment. It escapes all output, and an undefined name is an error."""

from ipaddress import ip_address

from jinja2 import Environment, PackageLoader, StrictUndefined
from yarl import URL

from shoplore_common.contracts import business, facts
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


environment = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.globals.update(
    assets=assets.URLS,
    Permission=Permission,
    ROLES=messages.ROLES,
    VISIBILITY_CHOICES=messages.VISIBILITY_CHOICES,
    SEES_CHOICES=messages.SEES_CHOICES,
    REDACTED_LANGUAGES=locale_choices.REDACTED_LANGUAGES,
    VISIBILITY_LABELS=facts.VISIBILITY_LABELS,
    CONTACT_DETAILS=messages.CONTACT_DETAILS,
    KINDS=messages.KINDS,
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
    pluralize=messages.pluralize,
    replaced=messages.replaced,
    highlighted=highlight.highlighted,
    with_code=highlight.with_code,
    changes=messages.changes,
    private_words=messages.find_private_words,
    author=messages.author,
    join_with_and=messages.join_with_and,
    city=locale_choices.city,
    local=times.local,
    day=times.day,
    moment=times.moment,
)
environment.tests.update(past=times.is_past, loopback=is_loopback)
