"""Where a text offers something that has ended: an item of a list, or a statement of its own."""

from collections.abc import Iterator, Sequence

from shoplore_fact_memory.text.lexical import Kind

from .statements import Part, Reading, without

Span = tuple[int, int]


def without_denied(text: Reading, denial: Reading) -> str:
    """ "We sell bread, soup and cakes" without its soup, after "We no longer sell soup"."""
    if not (denial.whole.denies and len(denial.statements) == 1) or denial.whole.values:
        return text.text
    words = denial.statements[0].words or denial.whole.words
    # "We do not deliver soup" says nothing against selling it.
    saying_all = [
        each for each in text.statements if words <= each.words | text.lead_in.words and not each.denies
    ]
    spans = [
        (start, end)
        for start, end in Mentions(text, denial, words, []).spans(has_ended=False)
        if any(each.start <= start < each.end for each in saying_all)
    ]
    return without(text, spans) if spans else text.text


class Mentions:
    def __init__(
        self, text: Reading, former: Reading, lost: frozenset[str], others: Sequence[Reading]
    ) -> None:
        """`lost` are the words of `former` that no fact has taken over. `others` still hold."""
        self._text, self._former, self._lost, self._others = text, former, lost, others

    def is_whole_row(self) -> bool:
        name = self._text.name
        return name.words <= self._lost and self._names_it(name)

    def spans(self, *, has_ended: bool) -> Iterator[Span]:
        text, former = self._text, self._former
        # The end of "Croissants are baked at 6am" is not the end of croissants.
        kinds = {value.kind for value in former.whole.values}
        if kinds and not former.is_row and Kind.MONEY not in kinds:
            return
        for statement in text.statements:
            for piece in text.pieces:
                if statement.start <= piece.start < statement.end and self._names_it(piece):
                    is_alone = (piece.start, piece.end) == (statement.start, statement.end)
                    span = self._statement(piece, has_ended) if is_alone else self._item(piece, statement)
                    yield from [span] if span else []

    def _statement(self, part: Part, has_ended: bool) -> Span | None:
        former = self._former
        if part.words <= self._lost:
            goes = has_ended or not part.has_value or former.whole.denies
        else:
            # "Hydrotherapy is available on referral" goes with the row "Hydrotherapy session".
            goes = has_ended and (former.is_row or former.name.words <= part.words)
        return (part.start, part.end) if goes else None

    def _item(self, piece: Part, statement: Part) -> Span | None:
        if piece.start == statement.start:
            # "Our vets are Tom" leaves its first words to the rest of the list.
            start = None
            for word, at, _ in reversed(piece.stems):
                if word not in self._lost:
                    break
                start = at
            return None if start is None else (start, piece.end)
        if not piece.words <= self._lost:
            return None
        # In "buns and rolls £2" the price is the buns' too.
        return piece.start, piece.stems[-1][2] if piece.has_value else piece.end

    def _names_it(self, piece: Part) -> bool:
        """Whether it has the most telling word of what ended, and no other fact accounts for it."""
        former, shared = self._former, piece.words & self._lost
        if not shared or piece.denies:
            return False
        written = {word: former.text[start:end] for word, start, end in reversed(former.whole.stems)}
        name = sorted(self._lost & former.name.words or self._lost)
        has_longest = max(name, key=lambda word: len(written[word])) in shared
        # "Tom" has its capital in both texts, and not for starting the line.
        has_proper_name = not former.is_row and any(
            word in shared and start > 0 and written[word][0].isupper() and self._text.text[start].isupper()
            for word, start, _ in piece.stems
        )
        is_accounted_for = any(shared <= each.whole.words and not each.whole.denies for each in self._others)
        return (has_longest or has_proper_name) and not is_accounted_for
