"""When a text counts as holding an answer."""

from collections.abc import Iterable


def holds(text: str, strings: Iterable[str]) -> bool:
    """Ignores letter case and spacing."""
    folded = "".join(text.casefold().split())
    return all("".join(string.casefold().split()) in folded for string in strings)
