"""Says what `shoplore_common.i18n` has marked in a person's own language."""

from shoplore_gateway.translation.language import Language, current, speaking, translate
from shoplore_gateway.translation.loading import LANGUAGES, load, negotiate

__all__ = ["LANGUAGES", "Language", "current", "load", "negotiate", "speaking", "translate"]
