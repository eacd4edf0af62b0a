"""Turns an outline into facts that each stand alone."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from shoplore_fact_memory.text import lexical

from . import sentences
from .context import MAX_LABEL, TYPED_PREFIX, Context, shortened
from .entries import with_entries
from .headings import with_informal_headings
from .nodes import Heading, Node, Paragraph, Split, Table
from .notes import reads_as_note
from .shapes import (
    has_digit,
    has_words,
    is_default_name,
    is_lead_in,
    is_question,
    is_sentence,
    joined,
    squeezed,
    without_answer_marker,
    without_question_marker,
    without_section_number,
    word_count,
)
from .tables import layout, rows
from .tables.sections import Section
from .tree import Branch, nest
from .vocabulary import is_a, mentions

MAX_TYPED_LENGTH = 2_000
# A title with more words, such as "Making the world beautiful, one dog at a time", names no subject.
_MAX_TITLE_WORDS = 5
# A lead-in is repeated before each item of its list, so a longer one is shortened where that is safe.
_LONG_LABEL = 110
# The longest name of an entry that is worth repeating in each part of a long description.
_MAX_REPEATED_NAME = 80
# A question and its answer in one paragraph.
_ASKED = re.compile(r"((?:\w\. )?[^.!?]{8,200}\?)\s++(?=\S)")
# "Lockers: " or "Parking. " at the start of a paragraph.
_RUN_IN_LABEL = re.compile(r"[^\s.:,]++(?: [^\s.:,]++){0,4}(?::| [–—-]) |(?:\w++ ){0,2}\w{5,}\. ")


def split(nodes: Sequence[Node], *, typed: bool = False) -> Split:
    """Splits an outline. Text that was `typed` keeps a fact for each line, and loses no words."""
    splitter = _Splitter(typed)
    if typed:
        splitter.add_all(nest(nodes, typed=True), Context(prefix_target=TYPED_PREFIX))
    else:
        splitter.add_document(nest(nodes, typed=False))
    return splitter.result


class _Splitter:
    def __init__(self, typed: bool) -> None:
        self.typed = typed
        self.result = Split()

    def add_document(self, branches: list[Branch]) -> None:
        """Adds a file's facts. Its first heading is its title, if every other heading ranks below it."""
        headed = [
            branch for branch in branches if isinstance(branch.node, Heading) and not branch.node.is_name
        ]
        # A footer's small headings stand outside the title, and do not compete with it.
        levels = [branch.node.level for branch in headed if isinstance(branch.node, Heading)]
        title = headed[0] if headed and all(level > levels[0] for level in levels[1:]) else None
        if (
            not title
            or not isinstance(title.node, Heading)
            or not title.children
            or is_question(title.node.text)
        ):
            self.add_all(branches, Context())
            return
        # The title is the prefix of the facts directly below it. Facts in its sections get it only if it
        # names a subject, as "Cabins" does. "Staff handbook 2027" adds nothing, and would change every fact
        # next year.
        text = squeezed(title.node.text)
        titled = Context().under(text, title.node.number).at(text)
        is_subject = (
            word_count(text) <= _MAX_TITLE_WORDS
            and not has_digit(text)
            and not mentions("document_words", text)
        )
        at = next(index for index, branch in enumerate(branches) if branch is title)
        self.add_all(branches[:at], Context())
        children = with_entries(title.children, is_headed=True)
        stand_alone = [isinstance(child.node, Heading) or _is_answered(child) for child in children]
        if all(stand_alone) and word_count(text) > _MAX_TITLE_WORDS and not mentions("document_words", text):
            # A title that is news itself: "Closed for building work until 5 March".
            self._add(text, Context(), title.node.number)
        for child, stands_alone in zip(children, stand_alone, strict=True):
            self._branch(child, Context().at(text) if stands_alone and not is_subject else titled)
        self.add_all(branches[at + 1 :], Context())

    def add_all(self, branches: list[Branch], context: Context) -> None:
        for branch in branches if self.typed else with_entries(branches, is_headed=bool(context.prefix)):
            self._branch(branch, context)

    def _branch(self, branch: Branch, context: Context) -> None:
        node = branch.node
        if isinstance(node, Table):
            self._table(node, context)
        elif not branch.children:
            self._leaf(node, context.doubting(node.doubt))
        elif is_question(node.text) and not (isinstance(node, Heading) and node.is_name):
            self._answer(node, branch.children, context.doubting(node.doubt))
        else:
            self.add_all(branch.children, self._context_under(node, context.doubting(node.doubt)))

    def _table(self, table: Table, context: Context) -> None:
        context = context.at(table.place) if table.place else context
        pieces = self.result.pieces
        for region in layout.regions(table):
            start = len(pieces)
            for part in region:
                if isinstance(part, Section):
                    rows.add_section(part, context, self.result, source=id(table), keep_all=self.typed)
                else:
                    self.add_all(nest(with_informal_headings(part), typed=self.typed), context)
            # A section is added whole, so a note from between its rows is sorted back into place.
            pieces[start:] = sorted(pieces[start:], key=lambda piece: piece.number)

    def _leaf(self, node: Heading | Paragraph, context: Context) -> None:
        text = node.text
        if isinstance(node, Paragraph) and node.is_whole:
            piece = context.piece(text, node.number, name_end=node.name_end)
            is_note = node.is_note or reads_as_note(text)
            self.result.pieces.append(replace(piece, is_note=is_note, until=node.until))
            return
        if is_lead_in(text) and word_count(text) <= 3 and not has_digit(text):
            return  # A label with nothing after it, such as "Signature:" in a blank form.
        if isinstance(node, Heading):
            # A heading with nothing below it says something itself, such as "Closed on Mondays".
            if self.typed or context.prefix or has_digit(text) or word_count(text) > 1:
                self._add(text, context, node.number)
        elif not (self.typed or node.name_end or context.question) and (asked := _ASKED.match(text)):
            context = context.answering(without_question_marker(asked[1]), node.number)
            self._add(without_answer_marker(text[asked.end() :]), context, node.number, node.last)
        else:
            is_note = node.is_note or (not node.name_end and reads_as_note(text))
            self._add(text, context, node.number, node.last, node.name_end, is_note=is_note)

    def _context_under(self, node: Heading | Paragraph, context: Context) -> Context:
        """Returns the context for a node's children. A node that says more than its label also
        gives a fact.
        """
        text = squeezed(node.text)
        if isinstance(node, Paragraph):
            own_fact, label = _as_label(text)
            if own_fact:
                self._add(own_fact, context, node.number, node.last)
            return context.under(label, node.number)
        label = text if self.typed or node.is_name else without_section_number(text)
        if len(label) > MAX_LABEL:
            self._add(label, context, node.number)
        if not self.typed and (is_a("empty_headings", label) or (node.is_name and is_default_name(label))):
            return context.in_section(label).at(label)
        return context.under(label, node.number).at(label)

    def _answer(self, node: Heading | Paragraph, children: list[Branch], context: Context) -> None:
        """Adds the facts of an answer. Each opens with the question: "Do you deliver? Yes, on Fridays." """
        question = without_question_marker(without_section_number(squeezed(node.text)))
        if isinstance(node, Heading) and not context.place:
            context = context.at(question)
        context = context.answering(question, node.number)
        leaves = takewhile(lambda child: not child.children and isinstance(child.node, Paragraph), children)
        opening = [child.node for child in leaves if isinstance(child.node, Paragraph)]
        # A short list is part of the answer. A long one gives a fact for each item.
        is_short = (
            len(opening) == len(children)
            and sum(len(each.text) for each in opening) <= sentences.TARGET_LENGTH
        )
        if len(children) > 1 and (self.typed or not is_short):
            opening = list(takewhile(lambda paragraph: not paragraph.bullet, opening))
        if self.typed:
            del opening[1:]
        if opening:
            answer = joined([without_answer_marker(paragraph.text) for paragraph in opening])
            last = max(opening[-1].number, opening[-1].last)
            doubt = max(paragraph.doubt for paragraph in opening)
            self._add(answer, context.doubting(doubt), opening[0].number, last)
        for child in children[len(opening) :]:
            if isinstance(child.node, Paragraph):
                child.node = replace(child.node, text=without_answer_marker(child.node.text))
        self.add_all(children[len(opening) :], context)

    def _add(
        self,
        text: str,
        context: Context,
        number: int,
        last: int = 0,
        name_end: int = 0,
        *,
        is_note: bool = False,
    ) -> None:
        used = len(context.prefix)
        if self.typed:
            parts = sentences.one_by_one(text, MAX_TYPED_LENGTH - used)
        elif name_end and used + len(text) <= sentences.MAX_LENGTH:
            parts = [text]
        elif 0 < name_end <= _MAX_REPEATED_NAME:
            # Each part of a long entry starts with the entry's name.
            name, rest = text[:name_end], text[name_end:].lstrip(" .:")
            parts = [f"{name}: {part}" for part in sentences.packed(rest, used + name_end + 2)]
        else:
            parts, name_end = _cut_paragraph(squeezed(text), used), 0
        self.result.pieces.extend(
            replace(context.piece(part, number, last, name_end), is_note=is_note)
            for part in parts
            if has_words(part) or context.question
        )


def _as_label(text: str) -> tuple[str, str]:
    """Returns what in a paragraph is a fact itself, and the label for the list below it.

    "We are a small shop. We do not sell:" gives "We are a small shop." and "We do not sell:".
    """
    *earlier, last = lexical.sentences(text)
    if not is_lead_in(text):
        is_fact = (is_sentence(text) and word_count(text) > 4) or len(text) > MAX_LABEL
        return (text, shortened((*earlier, last)[0], _LONG_LABEL)) if is_fact else ("", text)
    if len(last) > _LONG_LABEL:
        # A long lead-in is cut to its last clause, unless the part cut off has a "not" or an "unless".
        opening, _, clause = last.rpartition(", ")
        can_drop = word_count(clause) > 4 and not any(is_a("negations", word) for word in opening.split())
        return (
            (text, clause)
            if opening and can_drop
            else (text if len(last) > MAX_LABEL else " ".join(earlier), last)
        )
    return (" ".join(earlier), last) if word_count(last) > 1 or len(text) > MAX_LABEL else ("", text)


def _cut_paragraph(text: str, used: int) -> list[str]:
    """Cuts a paragraph. If it opens with a label such as "Lockers:", each part does."""
    label = _RUN_IN_LABEL.match(text) if len(text) > sentences.TARGET_LENGTH else None
    if not label:
        return sentences.packed(text, used)
    return [label[0] + part for part in sentences.packed(text[label.end() :], used + label.end())]


def _is_answered(branch: Branch) -> bool:
    return isinstance(branch.node, Paragraph) and bool(branch.children) and is_question(branch.node.text)
