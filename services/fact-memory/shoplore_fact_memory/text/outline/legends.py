"""Spells out the codes that a legend explains, in each fact that has them.

"Cantucci (1,3): € 7,00" and "Allergeni: 1 glutine, 3 uova" give "Cantucci: € 7,00. Allergeni: glutine, uova".
The legend itself stays, as a note.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .footnotes import with_closing_notes
from .marks import RAISED, lowered
from .nodes import Heading, Node, Paragraph, Piece, TextNode, text_nodes, texts_of
from .shapes import MONEY, is_lead_in, is_sentence, price_start, word_count
from .vocabulary import mentions

_CODE = r"(?:\d\d?[a-z]?|[A-Z]{1,3}|[A-Z][a-z]|[a-z]{1,2})"
_SYMBOL = r"[\u2600-\u27bf\u24b6-\u24e9\U0001f300-\U0001faff]\ufe0f?"
# "(V) vegetarian", "V = vegetarian" and "V - vegetarian" explain a code wherever they stand.
_MARKED_CODE = re.compile(
    rf"(?<![\w(])(?:[(\[]({_CODE})[)\]] ?[-–=:]?|({_CODE}|{_SYMBOL}) ?=|([A-Z]{{1,3}}|{_SYMBOL}) ?[-–:] )\s*+"
    r"(?=[^\W\d])"
)
# "1 gluten" and "A) gluten" do so only under a label such as "Allergens".
_BARE_CODE = re.compile(
    rf"(?<![\w(])[(\[]?(\d\d?[a-z]?|[A-Z]{{1,3}}|[a-z](?=[):.=])|{_SYMBOL})"
    r"[)\].]?(?: ?[-–=:] ?|\s++)(?=[^\W\d])"
)
_CODES = rf"{_CODE}(?:(?: ?[,/+;] ?|[. -]){_CODE}){{0,15}}"
_USE = re.compile(
    rf" ?[(\[](?P<bracketed>{_CODES})[)\]]|(?P<raised>{RAISED})|(?P<symbol>{_SYMBOL})"
    r"|(?<=[\w.:,] )(?P<bare>[A-Z]{1,3}(?:(?:[,/] ?| )[A-Z]{1,3})*+|\d\d?(?:,\d\d?){2,}+)(?![\w'’-])"
)
# A meaning is a few words, such as "contains nuts". A longer one is an ordinary list item.
_MAX_MEANING_WORDS = 9
# More codes than any list of allergens and additives has: a numbered list of something else.
_MAX_CODES = 60


@dataclass
class Legend:
    # For each code in capitals: the label of its legend, which may be empty, and its meaning.
    meanings: dict[str, tuple[str, str]] = field(default_factory=dict)
    # The legend's own lines.
    lines: set[str] = field(default_factory=set)


def find(nodes: Sequence[Node]) -> Legend:
    """Collects the codes that the outline explains, and marks the lines that explain them as notes."""
    legend, label, is_inline = Legend(), "", False
    lines = list(text_nodes(nodes))
    run: list[tuple[TextNode, str, dict[str, str]]] = []
    for line in (*lines, Paragraph("", 0)):
        text = line.as_typed if isinstance(line, Paragraph) else " ".join(filter(None, texts_of(line)))
        own_label, colon, rest = text.partition(":")
        if colon and rest.strip() and _is_label(own_label):
            label, text, is_inline = own_label.strip(), rest, True
        elif is_inline and _pairs(text, is_labelled=False):
            label = ""  # "V = vegetarian" below "Allergens: 1 gluten" is a legend of its own.
        if pairs := _pairs(text.strip(), is_labelled=bool(label)):
            run.append((line, label, pairs))
            continue
        # A run of legend lines has ended. One code alone, as in "A - Adults only", counts only with "=".
        count = sum(len(each) for _, _, each in run)
        if count <= _MAX_CODES and (count > 1 or any("=" in texts_of(at)[0] for at, _, _ in run)):
            for source, name, each in run:
                legend.meanings |= {code: (name, meaning) for code, meaning in each.items()}
                if isinstance(source, Paragraph):
                    _keep_as_note(source, legend)
        run, is_inline = [], False
        opens_legend = isinstance(line, Heading) or is_lead_in(text) or word_count(text) <= 3
        label = text.strip(" :") if opens_legend and _is_label(text) else ""
    return legend


def _keep_as_note(line: Paragraph, legend: Legend) -> None:
    # In "1) gluten", the "1)" was taken for a bullet. It is the code, so it goes back into the text.
    line.text, line.sign = (line.as_typed if line.sign[:-1].strip("(").isalnum() else line.text), ""
    line.is_note = True
    legend.lines.add(" ".join(line.text.split()))


def _is_label(text: str) -> bool:
    return len(text) <= 40 and mentions("legend_words", text)


def _pairs(text: str, *, is_labelled: bool) -> dict[str, str]:
    """Reads a line that is nothing but codes and their meanings."""
    pattern = _BARE_CODE if is_labelled else _MARKED_CODE
    text = text.lstrip("*•- ")
    if (
        not pattern.match(text)
        or (is_sentence(text) and len(pattern.findall(text)) < 2 and "=" not in text)
        or MONEY.search(text)
        or price_start(text) is not None
    ):
        return {}
    codes = list(pattern.finditer(text))
    ends = [code.start() for code in codes[1:]] + [len(text)]
    pairs = {
        next(filter(None, code.groups())).upper().rstrip("\ufe0f"): text[code.end() : end].strip(
            " \t,;|/·•.-–"
        )
        for code, end in zip(codes, ends, strict=True)
    }
    is_terse = all(0 < word_count(meaning) <= _MAX_MEANING_WORDS for meaning in pairs.values())
    # "(1) Book online" and "(a) Pay first" are steps, and "Q: …" is a question.
    is_list = not is_labelled and "=" not in text and any(_could_number_a_list(code, text) for code in pairs)
    return pairs if is_terse and not is_list else {}


def _could_number_a_list(code: str, text: str) -> bool:
    is_small_letter = f"({code.lower()})" in text and code not in ("V", "VG", "VE", "GF", "DF", "N")
    return code[0].isdigit() or is_small_letter or text.startswith(("Q:", "A:", "NB", "PS"))


def spelled_out(pieces: Sequence[Piece], legend: Legend) -> Iterator[Piece]:
    if not legend.meanings:
        yield from pieces
        return
    # The "(2)" of "Spring rolls (2)" is a quantity, unless the menu also has lists such as "(1,3)".
    brackets_hold_codes = any(re.search(r"\(\d\d?, ?\d\d?[,)]", piece.text) for piece in pieces)
    for piece in pieces:
        if any(line in piece.text for line in legend.lines):
            yield piece
            continue
        piece, codes = _codes_of(piece, legend, brackets_hold_codes)
        by_label: dict[str, list[str]] = {}
        for label, meaning in (legend.meanings[code] for code in dict.fromkeys(codes)):
            by_label.setdefault(label, []).append(meaning)
        notes = [", ".join(meanings) for meanings in by_label.values()]
        labelled = [
            f"{label}: {note}" if label else note for label, note in zip(by_label, notes, strict=True)
        ]
        yield from with_closing_notes(piece, labelled)


def _codes_of(piece: Piece, legend: Legend, brackets_hold_codes: bool) -> tuple[Piece, list[str]]:
    """Returns the fact and the codes in it. Raised codes, and lists such as "(1,3)", are cut
    from its text.
    """
    codes: list[str] = []
    for cell in piece.cells:
        if mentions("legend_words", cell.column):
            codes += _known(piece.text[cell.start : cell.end], legend)
    for use in reversed(list(_USE.finditer(piece.text, piece.bare_start))):
        listed = use[use.lastgroup or 0]
        found = _known(lowered(listed), legend)
        if use["bracketed"] and listed.isdigit() and not brackets_hold_codes:
            continue
        # In "Vitamin A serum" or "Tea, size L", a lone letter is no code. A final "V" is.
        if use["bare"] and len(listed) == 1 and (listed != "V" or piece.text[use.end() :][1:2].islower()):
            continue
        codes[:0] = found
        if found and (use["raised"] or (use["bracketed"] and "," in listed and listed[0].isdigit())):
            piece = piece.spliced(*use.span(), "")
    return piece, codes


def _known(listed: str, legend: Legend) -> list[str]:
    """Returns the codes of a list such as "1, 3", if the legend has them all."""
    codes = re.split(r"[ ,/+;.-]+", listed.upper().rstrip("\ufe0f"))
    return codes if all(code in legend.meanings for code in codes) else []
