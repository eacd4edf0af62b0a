"""Nests a flat outline: decides which nodes belong under each heading, list item, lead-in and question."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .nodes import INFORMAL_LEVEL, Break, Gap, Heading, Node, Paragraph, Table
from .shapes import (
    has_digit,
    is_fragment,
    is_lead_in,
    is_question,
    is_sentence,
    price_start,
    without_answer_marker,
    word_count,
)
from .vocabulary import mentions

# No real document nests deeper, and the splitter recurses once for each level.
_MAX_DEPTH = 24
# How many paragraphs an answer may have when its question is not a heading.
_MAX_ANSWER = 4
# A sentence that introduces a table is repeated in each row's fact, so it must be this short.
_MAX_INTRODUCTION = 110


@dataclass(slots=True)
class Branch:
    node: Heading | Paragraph | Table
    children: list["Branch"] = field(default_factory=list)
    # A question among other questions, whose answer runs on to the next one.
    in_faq: bool = False


def nest(nodes: Sequence[Node], *, typed: bool) -> list[Branch]:
    top: list[Branch] = []
    path: list[Branch] = []
    for index, node in enumerate(nodes):
        following = nodes[index + 1] if index + 1 < len(nodes) else None
        while path and (len(path) >= _MAX_DEPTH or not _governs(path[-1], node, following)):
            path.pop()
        if isinstance(node, Break):
            continue
        siblings = path[-1].children if path else top
        branch = Branch(node)
        if not typed and _asks(node):
            branch.in_faq = any(map(_asks, nodes[index + 2 : index + 2 + _MAX_ANSWER])) or bool(
                siblings and siblings[-1].in_faq
            )
        siblings.append(branch)
        path.append(branch)
    return top


def _asks(node: Node) -> bool:
    return isinstance(node, Paragraph) and is_question(node.text)


def _governs(branch: Branch, node: Node, following: Node | None) -> bool:
    """Says whether `node` belongs under the branch, as "Closed" does under "Sunday:"."""
    parent = branch.node
    if isinstance(parent, Paragraph) and parent.is_whole:
        return False
    if isinstance(parent, Heading):
        if isinstance(node, Heading | Break):
            return node.level > parent.level
        return not (isinstance(node, Paragraph) and _ends_negative_list(branch, parent, node, following))
    if isinstance(parent, Table) or isinstance(node, Heading | Break):
        return False
    if isinstance(node, Table):
        return _asks(parent) or (not branch.children and (is_lead_in(parent.text) or _points_below(parent)))
    if node.depth != parent.depth:
        return node.depth > parent.depth and (parent.depth > 0 or _opens_list(parent, node))
    if _asks(parent):
        return _continues_answer(branch, parent, node)
    return is_lead_in(parent.text) and not parent.bullet and _continues_lead_in(branch, node, following)


def _points_below(node: Paragraph) -> bool:
    """Says whether a line introduces what follows without a colon: "These rates apply to night drivers."."""
    return len(node.text) <= _MAX_INTRODUCTION and not node.name_end and mentions("pointing_words", node.text)


def _ends_negative_list(branch: Branch, heading: Heading, node: Paragraph, following: Node | None) -> bool:
    """Says whether a paragraph ends the list under an informal heading such as "NOT ALLOWED".

    "Bread comes at 8." after "Dogs" and "Smoking" must not be stored as "NOT ALLOWED: Bread comes at 8."
    """
    previous = branch.children[-1].node if branch.children else None
    if heading.level < INFORMAL_LEVEL or node.depth or not isinstance(previous, Paragraph):
        return False
    if not is_fragment(previous.text) or not (previous.bullet or node.gap is Gap.BLANK):
        return False
    has_own_list = isinstance(following, Paragraph) and following.depth > 0
    is_other = not is_fragment(node.text) or (has_own_list and not previous.bullet)
    return is_other and word_count(heading.text) <= 4 and mentions("negations", heading.text)


def _opens_list(parent: Paragraph, item: Paragraph) -> bool:
    """Says whether a list belongs to the line above it: to "Toppings", but not to "We open at 9."."""
    text = parent.text
    if (
        is_lead_in(text)
        or is_question(text)
        or _points_below(parent)
        or not (item.bullet or is_sentence(text))
    ):
        return True
    return is_fragment(text) and (not has_digit(text) or price_start(text) is not None or parent.bold)


def _continues_answer(branch: Branch, question: Paragraph, node: Paragraph) -> bool:
    """Says whether a paragraph is part of a question's answer.

    The first paragraph always is. In an FAQ, so are up to `_MAX_ANSWER` before the next question.
    """
    if _asks(node):
        return False
    if question.bullet and node.bullet:
        return not branch.children and without_answer_marker(node.text) != node.text
    if not branch.children:
        return True
    ends_block = node.gap is Gap.BLANK and _gap_of(branch.children[0]) is not Gap.BLANK
    return branch.in_faq and len(branch.children) < _MAX_ANSWER and not ends_block


def _continues_lead_in(branch: Branch, node: Paragraph, following: Node | None) -> bool:
    """Decides how far "We do not sell:" reaches over lines without bullets.

    It takes "Cigarettes" and "Alcohol", and stops at a blank line or a sentence like "Milk comes daily."
    """
    if not branch.children:
        # "Week 3:" governs "Sales:" and its figure. In a blank form, "Name:" does not govern "Phone:".
        has_content = following is not None and not (
            isinstance(following, Paragraph) and is_lead_in(following.text)
        )
        return not is_lead_in(node.text) or (node.gap is not Gap.BLANK and has_content)
    first, previous = branch.children[0].node, branch.children[-1].node
    if not isinstance(previous, Paragraph) or previous.depth > node.depth:
        return False
    if node.gap is Gap.BLANK:
        # Rows that are lined up with tabs go on across empty lines.
        return "\t" in previous.text and "\t" in node.text
    if is_lead_in(node.text):
        return isinstance(first, Paragraph) and is_lead_in(first.text)
    if branch.children[-1].children or _asks(node):
        return False
    if is_sentence(node.text) and word_count(node.text) >= 3 and is_fragment(previous.text, 4):
        return False
    return node.gap is Gap.LINE or not (is_sentence(previous.text) or is_sentence(node.text))


def _gap_of(branch: Branch) -> Gap | None:
    return branch.node.gap if isinstance(branch.node, Paragraph) else None
