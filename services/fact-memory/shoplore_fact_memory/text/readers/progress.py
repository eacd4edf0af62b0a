"""How a slow reader says how far it is."""

from collections.abc import Callable

# Called before each picture is read, with the share of the pictures that are done.
Progress = Callable[[float], None]
