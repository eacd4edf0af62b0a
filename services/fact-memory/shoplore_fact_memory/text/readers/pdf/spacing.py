"""Mends words that a PDF draws in pieces: letter-spaced type, and raised marks and cents."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from shoplore_fact_memory.text.outline.marks import with_raised
from shoplore_fact_memory.text.outline.shapes import MONEY

from .text import Word

# Distances are in font sizes. Tracking is the gap between the letters of a letter-spaced word: "M E N U".
_MAX_TRACKING = 1.3
# In such text, a gap this much wider than the tracking is a space.
_SPACE = 0.13
# Words closer than this are touching.
_TOUCHING = 0.12
# The widest that one typed space can be.
_MAX_SPACE = 1.5
# A letter-spaced word comes in pieces of up to this many characters, since kerning keeps some together.
_MAX_PIECE = 3
# Raised characters are at most this share of their word's size, and this far above its baseline.
_SMALLER, _MIN_RISE, _MAX_RISE = 0.86, 0.17, 0.7
_MAX_RAISED = 12


def mended(words: Sequence[Word]) -> list[Word]:
    """Returns the words with their pieces joined. `words` must be in the order in which they are drawn."""
    whole: list[Word] = []
    for word in words:
        last = whole[-1] if whole else None
        if last and word.is_attached and _is_beside(last, word, 0.5) and word.left - last.right > -word.size:
            whole[-1] = _joined(last, word)
        else:
            whole.append(word)
    whole = list(_without_tracking(whole))
    for last, word in pairwise(whole):
        # One typed space is no table's gap, however far letter-spacing stretches it.
        is_next = (
            word.after_typed_space
            and word.drawn_by == last.drawn_by
            and word.places[0] - last.places[-1] == 2
        )
        if is_next and _is_beside(last, word, _MAX_SPACE):
            last.right = max(last.right, word.left - _TOUCHING * word.size)
    return _with_raised(whole)


def _is_beside(last: Word, word: Word, max_gap: float) -> bool:
    size = max(last.size, word.size)
    return abs(word.baseline - last.baseline) < 0.1 * size and -size < word.left - last.right < max_gap * size


def _joined(last: Word, word: Word, space: str = "") -> Word:
    return replace(
        last,
        text=last.text + space + word.text,
        right=word.right,
        places=range(last.places[0], word.places[-1] + 1),
        size=max(last.size, word.size),
        doubt=last.doubt or word.doubt,
    )


def _without_tracking(words: Sequence[Word]) -> Iterator[Word]:
    start = 0
    while start < len(words):
        end = start + 1
        while end < len(words) and _are_pieces(words[end - 1], words[end]):
            end += 1
        run = words[start:end]
        if len(run) > 1 and _is_tracked(run, words[max(start - 1, 0) : end + 1]):
            gaps = _gaps(run)
            tracking = sorted(gaps)[len(gaps) // 4]
            whole = run[0]
            for word, gap in zip(run[1:], gaps, strict=True):
                whole = _joined(whole, word, " " if gap > tracking + _SPACE else "")
            yield whole
        else:
            yield from run
        start = end


def _are_pieces(last: Word, word: Word) -> bool:
    return max(len(last.text), len(word.text)) <= _MAX_PIECE and _is_beside(last, word, _MAX_TRACKING)


def _gaps(words: Sequence[Word]) -> list[float]:
    return [(after.left - before.right) / after.size for before, after in pairwise(words)]


def _is_tracked(run: Sequence[Word], with_neighbours: Sequence[Word]) -> bool:
    """Says whether short pieces are one letter-spaced word.

    "1 7 €" and "M E N U" are. "il y a", the sizes "S M L" and the cells of a table are not.
    """
    letters = [word for word in run if len(word.text) == 1]
    if len(letters) < 2 or 2 * len(letters) <= len(run):
        return False
    text, tracking = "".join(word.text for word in run), sorted(_gaps(run))[(len(run) - 1) // 4]
    if MONEY.fullmatch(text):
        return len(run) > 2
    if 2 * sum(word.after_typed_space for word in run[1:]) >= len(run):
        # Allergen codes, such as "A C G L", come in order.
        return len(letters) >= 4 and text.isalpha() and list(text) != sorted(text)
    spaces = [
        (after.left - before.right) / after.size
        for before, after in pairwise(with_neighbours)
        if max(len(before.text), len(after.text)) > _MAX_PIECE and _is_beside(before, after, _MAX_TRACKING)
    ]
    if len(letters) < 5 and any(abs(space - tracking) < _SPACE / 2 for space in spaces):
        return False
    return tracking < (0.6 if text.isdigit() or len(letters) < 4 else 1)


def _with_raised(words: list[Word]) -> list[Word]:
    """Joins raised characters to their word, so that "£85" and a footnote's "1" never read as "£85 1"."""
    words.sort(key=lambda word: word.baseline)
    baselines = [word.baseline for word in words]
    raised: dict[int, list[Word]] = {}
    taken = set()
    small = _SMALLER * max((word.size for word in words), default=0)
    short = [
        at
        for at, word in enumerate(words)
        if len(word.text) <= _MAX_RAISED and (word.size <= small or word.is_attached)
    ]
    for at in sorted(short, key=lambda at: words[at].left):
        mark = words[at]
        below = range(
            bisect_right(baselines, mark.baseline + 1),
            bisect_left(baselines, mark.baseline + 1.5 * mark.size),
        )
        hosts = [other for other in below if other not in taken and _is_raised(mark, words[other])]
        before = [
            other for other in hosts if _follows(mark, raised.get(other, [words[other]])[-1], words[other])
        ]
        after = [other for other in hosts if -1 < words[other].left - mark.right < 0.6 * words[other].size]
        if before:
            raised.setdefault(before[0], []).append(mark)
        elif after:
            # The mark comes before its word: the number that opens a footnote, or a raised "$".
            host, opening = words[after[0]], with_raised("", mark.text)
            host.text, host.left = opening + (" " if opening[-1].isalnum() else "") + host.text, mark.left
        else:
            continue
        taken.add(at)
    for at, marks in raised.items():
        host, text = words[at], " ".join(mark.text for mark in marks)
        joined = with_raised(host.text, text)
        # Whatever else it is, it must not become a digit of the price.
        is_run_on = joined == host.text + text and host.text[-1].isdigit() and text[0].isdigit()
        host.text, host.right = f"{host.text} ({text})" if is_run_on else joined, marks[-1].right
    return [word for at, word in enumerate(words) if at not in taken]


def _is_raised(mark: Word, host: Word) -> bool:
    is_smaller = mark.size <= _SMALLER * host.size or (mark.is_attached and mark.size <= host.size)
    return is_smaller and _MIN_RISE < (host.baseline - mark.baseline) / host.size < _MAX_RISE


def _follows(mark: Word, last: Word, host: Word) -> bool:
    # A small price that is centred beside its name also looks raised, so a price must touch to count.
    reach = _TOUCHING if MONEY.search(mark.text) or "." in mark.text else 0.45
    return -0.3 * host.size < mark.left - last.right < reach * host.size
