"""Finds a text in a version, and takes it out."""

import re
from collections.abc import Collection
from dataclasses import astuple, dataclass
from hashlib import blake2b
from typing import cast

from shoplore_business_memory.domain.sections import Texts
from shoplore_common.contracts.business import CAPS, Section

_EXCERPT_MARGIN = 40


@dataclass(frozen=True)
class Place:
    """A match with the words around it on its line. Versions that share those words share the place."""

    path: str
    before: str
    match: str
    after: str

    @property
    def id(self) -> str:
        return blake2b("\0".join(astuple(self)).encode(), digest_size=12).hexdigest()

    @property
    def section(self) -> Section:
        return cast(Section, self.path.partition(".")[0])

    @property
    def excerpt(self) -> str:
        return self.before + self.match + self.after


class TextEraser:
    """Matches in any letter case, and with any white space between the words."""

    def __init__(self, unwanted: str) -> None:
        self._pattern = re.compile(r"\s+".join(map(re.escape, unwanted.split())), re.IGNORECASE)

    def places(self, texts: Texts) -> list[Place]:
        """Each place once, in page order."""
        found = (
            _place(path, match) for path in CAPS for match in self._pattern.finditer(texts.get(path, ""))
        )
        return list(dict.fromkeys(found))

    def erase(self, texts: Texts, only: Collection[str] | None = None) -> Texts:
        """The texts without any match, or without the places with these ids. An emptied one is left out."""
        return {path: rest for path, text in texts.items() if (rest := self._erase(path, text, only))}

    def _erase(self, path: str, text: str, only: Collection[str] | None) -> str:
        pieces, done = [], 0
        for match in self._pattern.finditer(text):
            if only is not None and _place(path, match).id not in only:
                pieces += [self._without_matches(text[done : match.start()]), match[0]]
                done = match.end()
        rest = "".join([*pieces, self._without_matches(text[done:])])
        return text if rest == text else rest.strip()

    def _without_matches(self, text: str) -> str:
        # Closing a gap can form a new match: "hunhunter2ter2".
        while self._pattern.search(text):
            text = self._pattern.sub("", text)
        return text


def _place(path: str, match: re.Match[str]) -> Place:
    before = match.string[: match.start()].rpartition("\n")[2]
    after = match.string[match.end() :].partition("\n")[0]
    return Place(
        path,
        "…" + before[-_EXCERPT_MARGIN:] if len(before) > _EXCERPT_MARGIN else before,
        match[0],
        after[:_EXCERPT_MARGIN] + "…" if len(after) > _EXCERPT_MARGIN else after,
    )
