"""Language data, one folder per language. Adding a language is adding a folder.

Each engine keeps its own files in every folder, and loads them with `data_file`.
"""

from collections.abc import Iterator
from pathlib import Path

_ROOT = Path(__file__).parent

# ISO 639-1 codes.
LANGUAGES = tuple(sorted(folder.name for folder in _ROOT.glob("[a-z][a-z]") if folder.is_dir()))


def data_file(language: str, name: str) -> Path:
    return _ROOT / language / name


def read_entries(path: Path) -> Iterator[tuple[str, str]]:
    """The two sides of each "left = right" line of a word list."""
    for line in path.read_text(encoding="utf-8").replace("\n  ", " ").splitlines():
        if line and not line.startswith("#"):
            left, _, right = line.partition("=")
            yield left.strip(), right.strip()
