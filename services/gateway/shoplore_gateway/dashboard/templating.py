"""Jinja, with everything escaped and nothing left undefined."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from shoplore_gateway.dashboard import assets, wording
from shoplore_gateway.policy import Permission

environment = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.globals.update(assets=assets.URLS, May=Permission, ROLES=wording.ROLES)
environment.filters.update(counted=wording.counted)
