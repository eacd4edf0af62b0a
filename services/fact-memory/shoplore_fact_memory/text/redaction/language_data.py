"""Reads every language's redaction.toml, and turns its lists into parts of regular expressions."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from ..languages import LANGUAGES, data_file
from .folding import LETTER, bare, fold

_SPECIAL_CHARACTERS = {" ": "[ _-]?", "*": f"{LETTER}{{0,12}}"}


@cache
def _files() -> list[dict[str, Any]]:
    paths = [data_file(language, "redaction.toml") for language in LANGUAGES]
    paths.append(Path(__file__).with_name("more_languages.toml"))
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths if path.exists()]


def phone_regions() -> tuple[str, ...]:
    return tuple(region for file in _files() for region in file.get("phone_regions", ()))


def any_word(*keys: str) -> str:
    """A pattern for any language's word under the keys, longest first. Compile it with re.IGNORECASE."""
    words = {fold(word) for file in _files() for key in keys for word in file.get("words", {}).get(key, ())}
    ordered = sorted(words, key=lambda word: (-len(word), word))
    return _one_of(["".join(map(_character_pattern, word)) for word in ordered])


def any_pattern(key: str) -> str:
    """A pattern for any language's form under the key."""
    return _one_of([pattern for file in _files() for pattern in file.get("patterns", {}).get(key, ())])


def _one_of(patterns: list[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


def _character_pattern(character: str) -> str:
    if character in _SPECIAL_CHARACTERS:
        return _SPECIAL_CHARACTERS[character]
    unaccented = bare(character)
    return re.escape(character) if unaccented == character else f"(?:{character}|{unaccented})"
