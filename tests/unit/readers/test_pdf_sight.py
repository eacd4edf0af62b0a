"""A PDF is read as a person sees it: nothing hidden is stored, and nothing in sight is lost in silence."""

import random

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.unit.readers.drawing import BOLD, Sheet
from tests.unit.readers.files import facts, parse

SECRET = "Our margin is 62% on every court."


def white(sheet, x, y, text):
    with sheet.state("white"):
        sheet.write(x, y, text)


def unpainted(sheet, x, y, text):
    sheet.write(x, y, text, mode=3)


def transparent(sheet, x, y, text):
    with sheet.state() as canvas:
        canvas.setFillAlpha(0)
        sheet.write(x, y, text)


def blacked_out(sheet, x, y, text):
    sheet.box(x - 2, y - 10, sheet.write(x, y, text) - x + 4, 14, "black")


def black_on_black(sheet, x, y, text):
    sheet.box(x - 2, y - 10, 250, 14, "black")
    sheet.write(x, y, text)


def under_a_picture(sheet, x, y, text):
    sheet.write(x, y, text)
    sheet.canvas.drawImage(ImageReader(Image.linear_gradient("L")), x - 2, 796 - y, 250, 16)


def clipped(sheet, x, y, text):
    with sheet.state() as canvas:
        path = canvas.beginPath()
        path.rect(0, 0, 5, 5)
        canvas.clipPath(path, stroke=0)
        sheet.write(x, y, text)


def off_the_page(sheet, x, y, text):
    sheet.write(x + 700, y, text)


def struck(sheet, x, y, text):
    sheet.line(x, y - 3, sheet.write(x, y, text), y - 3)


HIDINGS = [white, unpainted, transparent, blacked_out, black_on_black, under_a_picture, clipped, off_the_page]


def reasons(contents):
    return [(skip.place_detail, skip.reason) for skip in contents.skipped]


@pytest.mark.parametrize("hide", HIDINGS)
def test_hidden_text_is_listed_and_not_stored(hide):
    sheet = Sheet()
    sheet.write(50, 200, "Lights are included in the price of every court, all year round.")
    hide(sheet, 50, 240, SECRET)
    contents = parse(sheet.pdf())

    assert [row.text for row in contents.rows] == [
        "Lights are included in the price of every court, all year round."
    ]
    assert [(place, "hidden" in reason) for place, reason in reasons(contents)] == [("page 1", True)]


def test_white_text_on_a_dark_band_and_a_line_behind_a_label_are_read():
    sheet = Sheet()
    sheet.box(40, 185, 300, 24, "navy")
    white(sheet, 50, 200, "We close at noon on Sundays.")
    sheet.line(40, 237, 500, 237)
    sheet.box(45, 228, 160, 16, "white")
    sheet.write(50, 240, "Dogs are welcome in the yard.")
    sheet.line(50, 282, sheet.write(50, 280, "Underlining is not striking out."), 282)
    contents = parse(sheet.pdf())

    assert (len(contents.rows), contents.skipped) == (3, [])


def test_a_price_pasted_over_another_replaces_it():
    sheet = Sheet()
    sheet.row(200, "Soup", "£4.00")
    sheet.row(220, "Pie", "£7.00")
    sheet.box(245, 188, 50, 16, "white")
    sheet.write(250, 200, "£4.50")

    assert facts(sheet.pdf()) == ["Soup: £4.50", "Pie: £7.00"]


@pytest.mark.parametrize("space", ["", " "])
@pytest.mark.parametrize("slant", [0, 4])
def test_a_struck_price_leaves_its_sentence_whole_and_marked(space, slant):
    sheet = Sheet()
    sheet.write(50, 200, f"A day ticket costs £18{space}£14 this season.")
    start = 50 + sheet.canvas.stringWidth("A day ticket costs ", "Helvetica", 10)
    sheet.line(start, 197 + slant, start + 16.5, 197 - slant)
    contents = parse(sheet.pdf())

    assert [(row.text, bool(row.doubt)) for row in contents.rows] == [
        ("A day ticket costs £14 this season.", True)
    ]
    assert reasons(contents) == [("page 1", "Some text is struck out.")]


def test_an_item_whose_price_is_struck_out_does_not_take_the_next():
    sheet = Sheet()
    for y, name, price in (
        (200, "Tea", "£2.00"),
        (216, "Soup", ""),
        (232, "Pie", "£7.00"),
        (248, "Tart", "£5.00"),
    ):
        sheet.row(y, name, price)
    struck(sheet, 250, 216, "£4.00")

    assert facts(sheet.pdf()) == ["Tea: £2.00", "Soup", "Pie: £7.00", "Tart: £5.00"]


def test_raised_marks_and_cents_never_become_digits_of_a_price():
    sheet = Sheet()
    for y, name, price, raised in (
        (200, "Boiler service", "£85", "1"),
        (220, "Flue check", "£24", "99"),
        (240, "Call-out", "£40", "1,2"),
    ):
        sheet.write(50, y, name)
        sheet.write(sheet.write(250, y, price), y - 4, raised, 6)
    for y, mark, note in ((300, "1", "Parts are extra."), (312, "2", "Not on Sundays.")):
        sheet.write(sheet.write(50, y - 3, mark, 5) + 2, y, note, 8)

    assert facts(sheet.pdf()) == [
        "Boiler service: £85. Parts are extra.",
        "Flue check: £24.99",
        "Call-out: £40. Parts are extra. Not on Sundays.",
    ]


@pytest.mark.parametrize("tracking", [1.5, 3, 5])
def test_letter_spaced_type_keeps_its_words_and_prices(tracking):
    sheet = Sheet()
    for y, name, price in (
        (200, "FISH PIE", "17 €"),
        (220, "Lamb and leek stew", "12,50 €"),
        (240, "TEA", "3 €"),
    ):
        sheet.row(y, name, price, charSpace=tracking)

    assert facts(sheet.pdf()) == ["FISH PIE: 17 €", "Lamb and leek stew: 12,50 €", "TEA: 3 €"]


def test_a_form_gives_its_values_and_only_its_ticked_options():
    sheet = Sheet()
    form = sheet.canvas.acroForm
    sheet.write(50, 200, "Hourly rate:")
    form.textfield(name="rate", value="$22", x=150, y=595, width=80, height=18)
    sheet.write(50, 230, "Latest finish:")
    form.choice(name="end", value="11pm", options=["10pm", "11pm"], x=150, y=565, width=80, height=18)
    form.textfield(name="note", value=SECRET, x=150, y=300, annotationFlags="hidden")
    sheet.write(50, 290, "We accept:")
    for y, name, checked in ((310, "Cards", True), (326, "Cheques", False)):
        form.checkbox(name=name, checked=checked, x=50, y=799 - y, size=10)
        sheet.write(66, y, name)

    assert facts(sheet.pdf()) == ["Hourly rate: $22", "Latest finish: 11pm", "We accept: Cards"]


@pytest.mark.parametrize("tick", ["strokes", "letter"])
def test_a_drawn_box_that_is_not_ticked_is_left_out(tick):
    sheet = Sheet()
    sheet.write(50, 200, "We accept:")
    for y, name in ((220, "Cards"), (236, "Cheques")):
        sheet.box(50, y - 9, 10, 10)
        sheet.write(66, y, name)
    if tick == "strokes":
        sheet.line(51, 212, 59, 220)
        sheet.line(51, 220, 59, 212)
    else:
        sheet.write(52, 219.5, "X", 9)
    contents = parse(sheet.pdf())

    assert [row.text for row in contents.rows] == ["We accept: Cards"]
    assert reasons(contents) == [("page 1", "Its box is not ticked.")]


def test_comments_and_sideways_text_stay_and_a_watermark_is_listed():
    sheet = Sheet()
    sheet.write(50, 200, "The hall seats eighty people, and has a kitchen with two ovens and a dishwasher.")
    sheet.canvas.textAnnotation("Sixty with tables.", Rect=(400, 600, 420, 620))
    for degrees, x, y, text, size in ((90, 300, -20, "Valid until May.", 10), (45, 300, 0, "DRAFT", 70)):
        with sheet.state() as canvas:
            canvas.rotate(degrees)
            sheet.write(x, 800 - y, text, size)
    contents = parse(sheet.pdf())

    assert [row.text for row in contents.rows[1:]] == ["Valid until May.", "Sixty with tables."]
    assert ["watermark" in reason for _, reason in reasons(contents)] == [True]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_page_is_read(turn):
    sheet = Sheet()
    sheet.canvas.translate(300, 400)
    sheet.canvas.rotate(turn)
    sheet.row(800, "Soup", "£4.00", xs=(-100, 50))
    sheet.row(820, "Pie", "£7.00", xs=(-100, 50))

    assert facts(sheet.pdf()) == ["Soup: £4.00", "Pie: £7.00"]


@pytest.mark.parametrize("seed", range(25))
def test_every_word_in_sight_is_in_a_fact_and_no_other(seed):
    chance = random.Random(seed)
    words = (f"{chance.choice('BDFKLMT')}{''.join(chance.choices('aeiourstn', k=7))}" for _ in range(10_000))
    sheet, shown, hidden = Sheet(), [], []

    def some(count, kept=shown):
        kept += (new := [next(words) for _ in range(count)])
        return " ".join(new)

    for x in chance.choice([(50,), (50, 320)]):
        y = 150
        while (y := y + chance.choice([13, 16, 26])) < 620:
            kind = chance.choices(["heading", "entry", "sentence", "description", "hidden"], [1, 6, 2, 3, 1])[
                0
            ]
            if kind == "heading":
                sheet.write(x, y := y + 12, some(2), 14, BOLD)
            elif kind == "entry":
                shown.append(f"£{len(shown)}.50")
                sheet.write(x + 190, y, shown[-1])
                sheet.write(x, y, some(2))
            elif kind == "hidden":
                chance.choice([white, unpainted, blacked_out, struck])(sheet, x, y := y + 6, some(2, hidden))
                y += 6
            else:
                sheet.write(
                    x,
                    y,
                    some(3) + "." if kind == "sentence" else some(3).lower(),
                    10 if kind == "sentence" else 8,
                )
    contents = parse(sheet.pdf())
    stored = " ".join(" ".join((*row.section, row.text)) for row in contents.rows).lower()

    assert [word for word in shown if word.lower() not in stored] == []
    assert [word for word in hidden if word.lower() in stored] == []
    assert bool(contents.skipped) == bool(hidden)
