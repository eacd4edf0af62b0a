"""The one outline that every document is read into, and the one splitter that turns it into facts."""

from .nodes import Piece
from .shapes import normalized
from .typed import split_text

__all__ = ["Piece", "normalized", "split_text"]
