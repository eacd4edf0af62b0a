"""Reads rich text (.rtf) and Word 97–2003 (.doc) with anydoc, in this process and never its hosted mode.

Anydoc returns hidden text as if it were visible, and runs a raised "1" into "£85" as "£851". The only such
formatting that it reports is strikethrough. So for each of the others, a copy of the file has that formatting
rewritten as strikethrough, and reading the copy shows which characters have it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

import anydoc

from shoplore_common.i18n import _
from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.archive import LOCKED
from shoplore_fact_memory.text.readers.contents import Skip, Unreadable
from shoplore_fact_memory.text.readers.document import Document
from shoplore_fact_memory.text.readers.styled import HIDDEN, PICTURE, STRUCK, Look, Run, shown_text

from .blocks import Block, Cell, Grid, Omitted, Text
from .builder import Builder

Legacy = Literal["rtf", "doc"]

# RTF's control words, and the codes of Word's character properties, which a 1 or 0x81 turns on.
_HIDDEN = {"rtf": rb"\\(?:v|deleted)(?![a-z])", "doc": rb"\x3c\x08(?=[\x01\x81])"}
_DOUBLY_STRUCK = {"rtf": rb"\\striked(?![a-z])", "doc": rb"\x53\x2a(?=[\x01\x81])"}
_RAISED = {"rtf": rb"\\(?:super|(nosupersub))(?![a-z])", "doc": rb"\x48\x2a(?=\x01)"}
_STRIKE = {"rtf": rb"\strike", "doc": b"\x37\x08"}
_RTF_TAB = re.compile(rb"\\tab(?![a-z]) ?")
_RTF_MARGIN = re.compile(rb"\{\\(?:header|footer)[lrf]?(?![a-z])")
_RTF_BRACE = re.compile(rb"\\.|[{}]", re.DOTALL)
# Stands for a tab, which anydoc would turn into a space.
_TAB, _RTF_TAB_STAND_IN = "\u2409", rb"{\uc0\u9225}"
_MARGINS_UNREAD = _("A .doc file's page headers and footers are not read. Save it as .docx to include them.")


def read(data: bytes, format_: Legacy) -> Document:
    builder = Builder(format_)
    if format_ == "doc":
        builder.add(_blocks(data, format_))
        document = builder.finish()
        document.skipped.append(Skip(0, _MARGINS_UNREAD, place_detail=_("the page margins")))
        return document
    data = _RTF_TAB.sub(lambda _: _RTF_TAB_STAND_IN, data)
    builder.add(_blocks(data, format_))
    return builder.finish([block for margin in _rtf_margins(data) for block in _blocks(margin, format_)])


def _rtf_margins(data: bytes) -> Iterator[bytes]:
    """Yields each page header and footer as a file of its own, because anydoc passes over them."""
    for opening in _RTF_MARGIN.finditer(data):
        depth = 1
        for brace in _RTF_BRACE.finditer(data, opening.end()):
            depth += (brace[0] == b"{") - (brace[0] == b"}")
            if not depth:
                yield rb"{\rtf1\ansi " + data[opening.end() : brace.end()]
                break


def _blocks(data: bytes, format_: Legacy) -> list[Block]:
    def struck_with(look: dict[str, bytes]) -> set[int]:
        copy = re.sub(look[format_], lambda found: _STRIKE[format_] + b"0" * bool(found.lastindex), data)
        return _Reader(copy, format_).struck if copy != data else set()

    raised, hidden, struck = map(struck_with, (_RAISED, _HIDDEN, _DOUBLY_STRUCK))
    omitted: dict[int, str] = {**dict.fromkeys(struck, STRUCK), **dict.fromkeys(hidden, HIDDEN)}
    return _Reader(data, format_, raised, omitted).blocks


class _Reader:
    """Reads a file into blocks. It numbers the characters, so that `struck` can be applied
    to another copy.
    """

    def __init__(
        self,
        data: bytes,
        format_: Legacy,
        raised: set[int] | None = None,
        omitted: dict[int, str] | None = None,
    ) -> None:
        try:
            source = anydoc.to_document(data, format_)
        except anydoc.EncryptedError:
            raise Unreadable(LOCKED) from None
        except anydoc.ResourceLimitError:
            raise limits.too_large(_("The file is too large or too deeply nested.")) from None
        except anydoc.ConvertError:
            raise Unreadable(
                _("This Word file is damaged. Open it, save it as .docx, then send that.")
            ) from None
        self._raised, self._omitted = raised or set(), omitted or {}
        self._notes = {note.id: note.blocks for note in source.notes}
        self._count = 0
        self.struck: set[int] = set()
        self.blocks = list(self._read(source.blocks))

    def _read(self, blocks: Sequence[anydoc.Block], list_level: int | None = None) -> Iterator[Block]:
        for block in blocks:
            if block.content is not None:
                yield Text(list(self._runs(block.content)), block.level, list_level)
                yield from (Omitted(PICTURE) for inline in block.content if inline.kind == "image")
            elif block.list:
                for count, item in enumerate(block.list.items, block.list.start):
                    inner = list(self._read(item.blocks, 0 if list_level is None else list_level + 1))
                    if inner and isinstance(inner[0], Text) and block.list.marker != "bullet":
                        inner[0].label = f"{count}."
                    yield from inner
            elif block.table:
                yield Grid([[self._cell(slot.cell) for slot in row if slot.cell] for row in block.table.grid])
            elif block.text:
                yield Text([Run(block.text)])
            else:
                yield from self._read(block.blocks or ())

    def _cell(self, cell: anydoc.Cell) -> Cell:
        return Cell(list(self._read(cell.blocks)), cell.col_span, cell.row_span)

    def _runs(self, inlines: Sequence[anydoc.Inline]) -> Iterator[Run]:
        for inline in inlines:
            if inline.kind == "text" and inline.style:
                characters = [self._character(each, inline.style) for each in inline.text or ""]
                for look, run in groupby(characters, lambda each: each.look):
                    yield Run("".join(each.text for each in run), look)
            elif inline.kind == "line_break":
                yield Run("\n")
            elif inline.kind == "checkbox":
                yield Run("☒" if inline.checked else "☐")
            elif inline.kind == "note_ref":
                texts = self._read(self._notes.pop(inline.note_id or "", ()))
                yield Run(
                    " ".join(shown_text(each.runs) for each in texts if isinstance(each, Text)), is_note=True
                )
            else:
                yield from self._runs(inline.content or ())

    def _character(self, character: str, style: anydoc.Style) -> Run:
        if character.isspace() or character == _TAB:
            return Run(character.replace(_TAB, "\t"))
        self._count += 1
        if style.strike:
            self.struck.add(self._count)
        omitted = STRUCK if style.strike else self._omitted.get(self._count, "")
        return Run(
            character, Look(style.bold, style.italic, raised=self._count in self._raised, omitted=omitted)
        )
