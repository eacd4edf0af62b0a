"""Keyword search over one business's live facts. Pure and synchronous."""

from .index import Hit, Hits, Index, warm_up
from .subjects import same_subject

__all__ = ["Hit", "Hits", "Index", "same_subject", "warm_up"]
