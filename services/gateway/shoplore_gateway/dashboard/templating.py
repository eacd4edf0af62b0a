"""Jinja, with everything escaped and nothing left undefined."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from shoplore_common.contracts import business, facts
from shoplore_gateway.dashboard import assets, marking, times, wording
from shoplore_gateway.policy import Permission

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
    May=Permission,
    ROLES=wording.ROLES,
    TITLES=business.TITLES,
    SOURCES=facts.SOURCE_LABELS,
    FACT_CAP=facts.FACT_CAP,
    DOCUMENT_CAP=facts.DOCUMENT_CAP,
    difference=marking.difference,
)
environment.filters.update(
    counted=wording.counted,
    replaced=wording.replaced,
    marked=marking.marked,
    with_code=marking.with_code,
    local=times.local,
    day=times.day,
    moment=times.moment,
)
