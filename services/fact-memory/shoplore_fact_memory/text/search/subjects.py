"""Find the lines of the Business page that are on the same subject as a fact."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

from .language import Language, load_language
from .tokenizer import is_unspaced

# The words in common must carry this share of the shorter text's importance, and this much in all.
_MIN_SHARE = 0.45
_MIN_IMPORTANCE = 1.0
_MIN_SYNONYM_STRENGTH = 0.7
_RELATED_WEIGHT = 0.7
_MAX_WORDS = 40
_MAX_CACHED_PAGES = 64


@dataclass(frozen=True, slots=True)
class _Page:
    """A page's lines by the hashes of their meanings. It holds no text, so it may outlive the page."""

    lines_by_meaning: dict[int, list[int]]
    line_importance: list[float]


_pages = OrderedDict[int, _Page]()
_pages_lock = Lock()


def same_subject(text: str, lines: Sequence[str], language: str | None = None, limit: int = 3) -> list[int]:
    """The indexes of the lines that are on the text's subject, best first. Often there are none."""
    if not lines:
        return []
    reader = load_language(language)
    page = _page(lines, reader)
    shared: dict[int, float] = {}
    share_a_word: set[int] = set()
    words = _subject_words(text, reader)[:_MAX_WORDS]
    for meanings, importance in words:
        # The table also ties rivals, such as "rye" and "sourdough", so a related word alone is not enough.
        strengths = {
            other: _RELATED_WEIGHT
            for meaning in meanings
            for other, _ in reader.related_words.closely_related(meaning, _MIN_SYNONYM_STRENGTH)
        }
        strengths |= dict.fromkeys(meanings, 1.0)
        best: dict[int, float] = {}
        for meaning, strength in strengths.items():
            for line in page.lines_by_meaning.get(hash(meaning), ()):
                best[line] = max(strength, best.get(line, 0))
        for line, strength in best.items():
            shared[line] = shared.get(line, 0) + strength * importance
            if strength == 1:
                share_a_word.add(line)
    total = sum(importance for _, importance in words)
    ranked = sorted(
        (-common / (total + page.line_importance[line]), line)
        for line, common in shared.items()
        if line in share_a_word
        and common >= max(_MIN_SHARE * min(total, page.line_importance[line]), min(_MIN_IMPORTANCE, total))
    )
    return [line for _, line in ranked[:limit]]


def _page(lines: Sequence[str], language: Language) -> _Page:
    key = hash((language, *lines))
    with _pages_lock:
        if key in _pages:
            _pages.move_to_end(key)
            return _pages[key]
    page = _Page({}, [])
    for number, line in enumerate(lines):
        words = _subject_words(line, language)
        page.line_importance.append(sum(importance for _, importance in words))
        for meaning in {meaning for meanings, _ in words for meaning in meanings}:
            page.lines_by_meaning.setdefault(hash(meaning), []).append(number)
    with _pages_lock:
        _pages[key] = page
        if len(_pages) > _MAX_CACHED_PAGES:
            _pages.popitem(last=False)
    return page


def _subject_words(text: str, language: Language) -> list[tuple[list[str], float]]:
    """The likely meanings and importance of each word that can name a subject. Numbers and units cannot."""
    words = dict.fromkeys(word for word, _ in language.grammar.tokenize(text))
    found = []
    for word in words:
        is_lone_character = len(word) == 1 and is_unspaced(word)
        if not word.isalpha() or is_lone_character or word in language.stop_words or language.is_unit(word):
            continue
        if language.translations is None:
            meanings = list(language.stems(word))
        else:
            likely = [
                m for m, confidence in language.meanings(word).items() if confidence >= _MIN_SYNONYM_STRENGTH
            ]
            meanings = [*likely, language.stems(word)[-1]]
        found.append((meanings, language.related_words.importance(meanings[0])))
    return found
