"""Says what `shoplore_common.i18n` has marked in a person's own language."""

from shoplore_gateway.translation.language import ENGLISH, Language, current, speaking, switch_to, translate
from shoplore_gateway.translation.loading import LANGUAGES, load, negotiate

__all__ = [
    "ENGLISH",
    "LANGUAGES",
    "Language",
    "current",
    "load",
    "negotiate",
    "speaking",
    "switch_to",
    "translate",
]
