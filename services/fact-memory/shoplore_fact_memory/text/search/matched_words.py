"""Which words of a hit to show as matched, and which words of a query matched nothing."""

from itertools import compress, count

from .analysis import read_entries
from .day_matching import SHOWN_AS
from .matching import SAME_STEM, QueryTerm
from .query import QueryParser
from .tokenizer import is_unspaced

_MIN_SHOWN_STRENGTH = 0.3


class MatchedWords:
    def __init__(self, terms: list[QueryTerm]) -> None:
        # For each indexed word, the position of each query term that it matches, and how strongly.
        self._matches: dict[str, list[tuple[int, float]]] = {}
        for position, term in enumerate(terms):
            for word, strength in term.strengths.items():
                self._matches.setdefault(word, []).append(
                    (position, strength if strength < SAME_STEM else SAME_STEM)
                )
        for worked_out, indexed in SHOWN_AS.items():
            if worked_out in self._matches:
                self._matches.setdefault(indexed, []).extend(self._matches[worked_out])
        self._term_count = len(terms)

    def of(self, entries: str) -> tuple[str, ...]:
        """A fact's best word for each term, as written. Faint ones show only when it has nothing better."""
        matches = self._matches
        words, as_written = read_entries(entries)
        found = []
        best = [0.0] * self._term_count
        for at in compress(count(), map(matches.__contains__, words)):
            for term, strength in matches[words[at]]:
                if strength >= best[term]:
                    best[term] = strength
                    found.append((as_written[at], term, strength))
        minimum = min(max(best), _MIN_SHOWN_STRENGTH)
        shown = {written: None for written, term, strength in found if strength == best[term] >= minimum}
        if entries.isascii():
            return tuple(shown)
        # A character inside a matching pair is not a match of its own.
        inside = {character for pair in shown if len(pair) == 2 and is_unspaced(pair) for character in pair}
        return tuple(word for word in shown if word not in inside)


def unmatched_positions(parser: QueryParser, terms: list[QueryTerm]) -> list[int]:
    """The position of each written word that no convincing term covers. "9am" matches if "9" does."""
    matched = {word for term in terms if term.boost_only or term.is_convincing for word in term.words}
    seen = {written for word, written in parser.tokens if word in matched}
    positions = []
    for position, (word, written) in enumerate(parser.tokens):
        if written not in seen and word not in parser.stop_words and word in parser.searched_words:
            seen.add(written)
            positions.append(position)
    return positions
