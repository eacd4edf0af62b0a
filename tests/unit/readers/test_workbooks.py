import io
from datetime import date, time, timedelta

import pytest
import xlwt
from openpyxl.comments import Comment
from openpyxl.styles import Font

from shoplore_fact_memory.text.readers.workbooks.number_formats import displayed
from tests.unit.readers.files import facts, ods, ods_row, parse, saved, workbook

ROWS = [["Item", "Price", "VAT", "Ready"], ["Rye", (3.2, '"£"0.00'), (0.2, "0%"), (time(7, 45), "h:mm")]]
FACT = "Wholesale: Rye. Price: £3.20. VAT: 20%. Ready: 7:45"


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (12.0, "General", "12"),
        (1895, '"$"#,##0.00', "$1,895.00"),
        (2.675, "0.00", "2.68"),
        (4.5, "# ##0.00", "4.50"),
        (1234.5, '#\\ ##0.00\\ "€"', "1 234.50 €"),
        (1234567.5, '#" "###" "##0.00', "1 234 567.50"),
        (1234.5, "#'###.00", "1'234.50"),
        (-1234, '#\\ ##0\\ "kr"', "-1 234 kr"),
        (0.25, "# ##0%", "25%"),
        (2125550100, "### ### ####", "212 555 0100"),
        (14.9, "#,##0.00\\ [$€-407]", "14.90 €"),
        (5, '_-[$£-809]* #,##0.00_-;\\-[$£-809]* #,##0.00_-;_-[$£-809]* "-"??_-;_-@_-', "£5.00"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$0.00"),
        (0, '0.00;-0.00;"Free"', "Free"),
        (-5, "0.00;[Red]0.00", "-5.00"),
        (0.075, "0.0%", "7.5%"),
        (45, '0 "min"', "45 min"),
        (1.5, "# ?/?", "1 1/2"),
        (501, "00000", "00501"),
        (2125550100, "[<=9999999]###-####;(###) ###-####", "(212) 555-0100"),
        (date(2027, 2, 1), "mm-dd-yy", "2027-02-01"),
        (date(2027, 2, 1), "dd/mm/yyyy", "01/02/2027"),
        (date(2027, 2, 1), "[$-409]ddd d mmmm;@", "Mon 1 February"),
        (time(17, 5), "h:mm AM/PM", "5:05 PM"),
        (timedelta(hours=36, minutes=30), "[h]:mm", "36:30"),
        (True, "General", "Yes"),
    ],
)
def test_a_cell_keeps_its_look(value, code, shown):
    assert displayed(value, code) == shown


def test_xlsx():
    book = workbook(Wholesale=ROWS, Margins=[["Item", "Cost"], ["Rye", 1]])
    book["Margins"].sheet_state = "hidden"
    contents = parse(saved(book))

    [row] = contents.rows
    assert (contents.format, row.text, row.place_name, row.place_detail) == (
        "xlsx",
        FACT,
        "Wholesale",
        "row 2",
    )
    assert [notice.names for notice in contents.notices] == [("Margins",)]


def test_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Wholesale")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    hidden = book.add_sheet("Margins")
    hidden.write(0, 0, "Rye costs us 1")
    hidden.visibility = 1
    book.save(file := io.BytesIO())

    assert (parse(file.getvalue()).format, facts(file.getvalue())) == ("xls", [FACT])


def test_ods():
    file = ods(
        '<table:table table:name="Wholesale">'
        + ods_row(*ROWS[0])
        + ods_row("Rye", "£3.20", "20%", "7:45")
        + ods_row("", attributes='table:number-rows-repeated="1048000"')
        + '</table:table><table:table table:name="Margins" table:style-name="t">'
        + f"{ods_row('Cost', '1')}</table:table>",
        styles='<style:style style:name="t"><style:table-properties table:display="false"/></style:style>',
    )
    assert (parse(file).format, facts(file)) == ("ods", [FACT])


def test_equal_cells_that_ods_stores_as_one_are_not_merged():
    def read(prices):
        row = ods_row("Rye").replace("</table:table-row>", f"{prices}</table:table-row>")
        return facts(ods(f"<table:table>{ods_row('Spelt', '£3.90', '£4.50')}{row}</table:table>"))

    cell = "<table:table-cell{}><text:p>£3.20</text:p></table:table-cell>"
    assert read(cell.format(' table:number-columns-repeated="2"')) == read(cell.format("") * 2)


def test_a_slash_in_a_quoted_unit_is_no_fraction():
    assert displayed(4.5, '0.00 "#/#"') == "4.50 #/#"


def test_merged_cells_apply_to_all_that_they_cover():
    book = workbook(
        Sheet1=[
            ["Pet", "Item", "Peak", None],
            [None, None, "One", "Two"],
            ["Dogs", "Run", 29, 47],
            [None, "Lodge", "On request", None],
        ]
    )
    for area in ("A1:A2", "B1:B2", "C1:D1", "A3:A4", "C4:D4"):
        book.active.merge_cells(area)

    assert facts(saved(book)) == [
        "Dogs: Run. Peak One: 29. Peak Two: 47",
        "Dogs: Lodge. Peak One: On request. Peak Two: On request",
    ]


def test_hidden_columns_and_unsaved_formulas_are_left_out_with_a_warning():
    book = workbook(Sheet1=[["Item", "Cost", "Price", "Double"], ["Rye", 1, 3, "=C2*2"]])
    book.active.column_dimensions["B"].hidden = True
    contents = parse(saved(book))

    assert [row.text for row in contents.rows] == ["Rye. Price: 3"]
    assert [(skip.place_detail, skip.reason) for skip in contents.skipped] == [("column B", "It is hidden.")]
    assert [warning.split()[:2] for warning in contents.warnings] == [["Some", "formulas"]]


def test_a_stored_date_is_never_ambiguous():
    book = workbook(
        Sheet1=[["Fact", "Valid until"], ["Sale on", (date(2028, 2, 1), "dd/mm/yyyy")], ["No dogs"]]
    )
    rows = parse(saved(book)).rows
    assert [(row.text, row.valid_until) for row in rows] == [("Sale on", date(2028, 2, 1)), ("No dogs", None)]


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (5.5, '[<10]"£"0.00;"£"0', "£5.50"),
        (12.4, '[<10]"£"0.00;"£"0', "£12"),
        (1.5, '# ?/? "kg"', "1 1/2 kg"),
        (0.71, ";;;", ""),
        ("cost", ";;;", ""),
    ],
)
def test_a_format_with_a_condition_a_unit_or_nothing_to_show(value, code, expected):
    assert displayed(value, code) == expected


def test_comments_and_the_footer_stay_and_white_text_does_not():
    book = workbook(Sheet1=[["Item", "Dog", "Cat"], ["Chip", 25, 20], ["Clip", 16, 14], ["Margin is 70%"]])
    book.active["B2"].comment = Comment("Sue:\n15 during an operation", "Sue")
    book.active["A4"].font = Font(color="FFFFFF")
    book.active.oddFooter.left.text = "Prices exclude VAT"
    book.active.oddFooter.right.text = "Page &P of &N"
    contents = parse(saved(book))

    assert [(row.text, row.is_note) for row in contents.rows] == [
        ("Chip. Dog: 25 (15 during an operation). Cat: 20", False),
        ("Clip. Dog: 16. Cat: 14", False),
        ("Prices exclude VAT", True),
    ]
    assert [skip.place_detail for skip in contents.skipped] == ["the page header or footer", "row 4"]
