"""Saves one document in every format.

A document is a list of blocks: `("heading" | "text" | "item" | "footer", text)` or `("table", rows)`.
In a text, `{hidden:…}`, `{struck:…}` and `{raised:…}` give a look to some of its words.
"""

import csv
import io
import re
from html import escape

import docx
import openpyxl
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.unit.readers.files import saved, zipped

_STYLED = re.compile(r"\{(hidden|struck|raised):([^{}]*)\}|([^{}]+)")


def runs(text):
    return [(look, styled or plain) for look, styled, plain in _STYLED.findall(text)]


def marked_up(text, plain="{}", **templates):
    return "".join(
        templates.get(look, plain).format(escape(words, quote=False)) for look, words in runs(text)
    )


def as_docx(blocks):
    document = docx.Document()

    def fill(paragraph, text):
        for look, words in runs(text):
            font = paragraph.add_run(words).font
            font.hidden, font.strike, font.superscript = (
                look == each for each in ("hidden", "struck", "raised")
            )

    for kind, content in blocks:
        if kind == "table":
            table = document.add_table(len(content), len(content[0]))
            for row, texts in zip(table.rows, content, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    fill(cell.paragraphs[0], text)
        elif kind == "footer":
            fill(document.sections[0].footer.add_paragraph(), content)
        else:
            fill(
                document.add_paragraph(style={"heading": "Heading 1", "item": "List Bullet"}.get(kind)),
                content,
            )
    return saved(document)


def as_html(blocks):
    def inline(text):
        return marked_up(
            text,
            hidden='<span class="x">{}</span>',
            struck='<span class="y">{}</span>',
            raised="<sup>{}</sup>",
        )

    tags = {
        "heading": "<h2>{}</h2>",
        "text": "<p>{}</p>",
        "item": "<li>{}</li>",
        "footer": "<footer>{}</footer>",
    }
    body = "".join(
        _table(content, inline, "<table>{}</table>", "<tr>{}</tr>", "<td>{}</td>")
        if kind == "table"
        else tags[kind].format(inline(content))
        for kind, content in blocks
    )
    style = ".x { display: none } .y { text-decoration: line-through }"
    return f"<!doctype html><style>{style}</style><body>{body}</body>".encode()


def as_markdown(blocks):
    def inline(text):
        return marked_up(text, hidden="<!--{}-->", struck="<s>{}</s>", raised="<sup>{}</sup>")

    def table(rows):
        header, *lines = (f"| {' | '.join(map(inline, row))} |" for row in rows)
        return "\n".join([header, "|" + "---|" * len(rows[0]), *lines])

    signs = {"heading": "## ", "item": "- "}
    return "\n\n".join(
        table(content) if kind == "table" else signs.get(kind, "") + inline(content)
        for kind, content in blocks
    ).encode()


def as_rtf(blocks):
    def inline(text):
        words = marked_up(text, hidden=r"{{\v {}}}", struck=r"{{\strike {}}}", raised=r"{{\super {}}}")
        return re.sub(r"[^\0-\x7f]", lambda found: rf"\u{ord(found[0])}?", words)

    def table(rows):
        edges = "".join(rf"\cellx{2000 * column}" for column in range(1, len(rows[0]) + 1))
        return _table(rows, inline, r"{}\pard", rf"\trowd{edges}{{}}\row ", r"\pard\intbl {}\cell ")

    forms = {
        "heading": r"{{\b {}}}\par",
        "text": r"{}\par",
        "item": r"- {}\par",
        "footer": r"{{\footer {}\par}}",
    }
    body = " ".join(
        table(content) if kind == "table" else forms[kind].format(inline(content)) for kind, content in blocks
    )
    return rf"{{\rtf1\ansi {body}}}".encode()


def _table(rows, inline, table, row, cell):
    return table.format(
        "".join(row.format("".join(cell.format(inline(text)) for text in texts)) for texts in rows)
    )


def _opendocument(kind, body, footer=""):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "style", "table", "text", "draw"))
    looks = {
        "hidden": 'text:display="none"',
        "struck": 'style:text-line-through-style="solid"',
        "raised": 'style:text-position="super 58%"',
    }
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {setting}/></style:style>'
        for name, setting in looks.items()
    )
    pages = f"<style:master-page><style:footer>{footer}</style:footer></style:master-page>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document {spaces}><office:body>{body}</office:body></office:document>",
            "styles.xml": f"<office:document-styles {spaces}>{styles}{pages}</office:document-styles>",
        }
    )


def _spans(text):
    looks = ("hidden", "struck", "raised")
    return marked_up(
        text, **{look: f'<text:span text:style-name="{look}">{{}}</text:span>' for look in looks}
    )


def _open_blocks(blocks):
    forms = {"heading": "<text:h>{}</text:h>", "item": "<text:list><text:p>{}</text:p></text:list>"}
    table = (
        "<table:table>{}</table:table>",
        "<table:table-row>{}</table:table-row>",
        "<table:table-cell><text:p>{}</text:p></table:table-cell>",
    )
    return "".join(
        _table(content, _spans, *table)
        if kind == "table"
        else forms.get(kind, "<text:p>{}</text:p>").format(_spans(content))
        for kind, content in blocks
    )


def as_odt(blocks):
    body, footer = ([block for block in blocks if (block[0] == "footer") is each] for each in (False, True))
    return _opendocument("text", _open_blocks(body), _open_blocks(footer))


def as_odp(blocks):
    return _opendocument(
        "presentation", f"<draw:page><draw:frame>{_open_blocks(blocks)}</draw:frame></draw:page>"
    )


def as_ods(blocks):
    return _opendocument("spreadsheet", _open_blocks([("table", _grid(blocks))]))


def as_pptx(blocks):
    def paragraph(text):
        looks = {
            "struck": '<r><rPr strike="sngStrike"/><t>{}</t></r>',
            "raised": '<r><rPr baseline="30000"/><t>{}</t></r>',
        }
        return f"<p>{marked_up(text, '<r><t>{}</t></r>', **looks)}</p>"

    slides = [""]
    for kind, content in blocks:
        if kind == "table":
            slides[-1] += _table(
                content, paragraph, "<graphicFrame><tbl>{}</tbl></graphicFrame>", "<tr>{}</tr>", "<tc>{}</tc>"
            )
            continue
        slides += [""] * (kind == "heading")
        role = {"heading": '<ph type="title"/>', "item": "<ph/>", "footer": '<ph type="ftr"/>'}.get(kind, "")
        slides[-1] += f"<sp><nvSpPr><nvPr>{role}</nvPr></nvSpPr><txBody>{paragraph(content)}</txBody></sp>"
    numbers = range(len(slides))
    listed = "".join(f'<sldId r:id="{at}"/>' for at in numbers)
    links = "".join(f'<Relationship Id="{at}" Target="slides/{at}.xml"/>' for at in numbers)
    return zipped(
        {
            "ppt/presentation.xml": f'<presentation xmlns:r="urn:relationships">{listed}</presentation>',
            "ppt/_rels/presentation.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"ppt/slides/{at}.xml": f"<sld><spTree>{slides[at]}</spTree></sld>" for at in numbers},
        }
    )


def _grid(blocks):
    """A sheet has each line in a row of its own, and an empty row after each table."""
    rows = [row for kind, content in blocks for row in ([*content, [""]] if kind == "table" else [[content]])]
    width = max(2, *map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def as_xlsx(blocks):
    fonts = {"struck": InlineFont(strike=True), "raised": InlineFont(vertAlign="superscript")}
    book = openpyxl.Workbook()
    for row in _grid(blocks):
        book.active.append(
            CellRichText([TextBlock(fonts[look], words) if look else words for look, words in runs(text)])
            or None
            for text in row
        )
    return saved(book)


def as_xls(blocks):
    fonts = {"": "", "struck": "struck_out on", "raised": "escapement superscript"}
    fonts = {look: xlwt.easyfont(setting) for look, setting in fonts.items()}
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, texts in enumerate(_grid(blocks)):
        for column, text in enumerate(texts):
            if text:
                sheet.write_rich_text(row, column, [(words, fonts[look]) for look, words in runs(text)])
    return saved(book)


def as_csv(blocks):
    file = io.StringIO()
    csv.writer(file).writerows(_grid(blocks))
    return file.getvalue().encode()


ALL_LOOKS = {"hidden", "struck", "raised"}
# Each format's writer, and the looks that it can give to part of a line.
WRITERS = {
    "docx": (as_docx, ALL_LOOKS),
    "odt": (as_odt, ALL_LOOKS),
    "odp": (as_odp, ALL_LOOKS),
    "rtf": (as_rtf, ALL_LOOKS),
    "html": (as_html, ALL_LOOKS),
    "markdown": (as_markdown, ALL_LOOKS),
    "ods": (as_ods, ALL_LOOKS),
    "pptx": (as_pptx, {"struck", "raised"}),
    "xlsx": (as_xlsx, {"struck", "raised"}),
    "xls": (as_xls, {"struck", "raised"}),
    "csv": (as_csv, set()),
}


def formats_with(*looks):
    return [name for name, (_, known) in WRITERS.items() if known.issuperset(looks)]


def written(name, *blocks):
    return WRITERS[name][0](blocks)
