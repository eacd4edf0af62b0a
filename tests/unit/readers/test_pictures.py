"""Photos and scans. Reading one is slow, so these are few and small."""

import subprocess
import sys

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from shoplore_fact_memory.text.readers import Unreadable, limits, read
from shoplore_fact_memory.text.readers.pictures import recognition, straightening
from shoplore_fact_memory.text.readers.pictures.models import Character
from tests.unit.readers.drawing import Sheet, board, encoded, photographed
from tests.unit.readers.files import TODAY, facts, parse, zipped

LUNCH = ["Lunch: Leek soup: £4.50", "Lunch: Fish pie: £11.00", "Lunch: Plum tart: £6.20"]
ORIENTATION = 0x0112


def refusal(data):
    with pytest.raises(Unreadable) as caught:
        parse(data)
    return caught.value


@pytest.mark.parametrize("degrees", [-6, 94, 180])
def test_a_photo_is_read_askew_and_whichever_way_up(degrees):
    image = board().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert facts(encoded(image, "WEBP")) == LUNCH


def test_a_mirrored_photo_is_put_right_by_its_exif():
    exif = Image.Exif()
    exif[ORIENTATION] = 2
    assert facts(encoded(board().transpose(Image.Transpose.FLIP_LEFT_RIGHT), "JPEG", exif=exif)) == LUNCH


def test_pictures_in_a_zip_are_one_document_read_in_the_child_with_progress():
    blank = encoded(Image.new("RGBA", (200, 200)))
    members = {"b.png": encoded(board()), "__MACOSX/._b.png": "", "a.png": blank}
    shares = []
    contents = read(zipped(members), today=TODAY, progress=shares.append)

    assert (contents.format, shares) == ("picture", [0, 0.5])
    assert [(row.text, row.place_detail) for row in contents.rows] == [(text, "page 1") for text in LUNCH]
    assert [(skip.place_detail, "No text" in skip.reason) for skip in contents.skipped] == [("page 2", True)]


def test_reading_stops_when_progress_raises():
    def stop(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read(encoded(board()), today=TODAY, progress=stop)


def test_a_pdf_is_read_page_by_page_from_its_text_or_as_a_scan():
    sheet = Sheet()
    sheet.write(50, 200, "We close at noon on Sundays.")
    sheet.turn_page()
    sheet.canvas.drawImage(ImageReader(board()), 0, 300, 600, 310)
    contents = parse(sheet.pdf())

    assert [row.text for row in contents.rows] == ["We close at noon on Sundays.", *LUNCH]
    assert ["read from a picture" in warning for warning in contents.warnings] == [True]


def test_a_scan_that_has_a_text_layer_is_read_from_that(monkeypatch):
    monkeypatch.setattr(recognition, "phrases_in", None)
    lines = [f"Rule {number} of the hall is that all of its chairs go back." for number in range(6)]
    drawn, sheet = Sheet(), Sheet()
    for at, line in enumerate(lines):
        drawn.write(50, 200 + 30 * at, line)
    sheet.canvas.drawImage(ImageReader(photographed(drawn.pdf(), (0, 0, 600, 800))), 0, 0, 600, 800)
    for at, line in enumerate(lines):
        sheet.write(50, 200 + 30 * at, line, mode=3)

    assert facts(sheet.pdf()) == lines


def test_an_unsure_digit_marks_its_row():
    def phrase(x, y, text, unsure=""):
        characters = [Character(each, 0, 0.6 if each in unsure else 0.99) for each in text]
        return recognition.Phrase(characters, complex(x, y), complex(x + 10 * len(text), y), 20, 0.1, 0.1)

    phrases = [
        phrase(0, 50, "Soup"),
        phrase(300, 50, "£4.80", "8"),
        phrase(0, 80, "Pie"),
        phrase(300, 80, "£7.00"),
    ]
    page = straightening.page_of(phrases, 1, [0, 500 + 500j])

    assert [(line.text, bool(line.doubt)) for line in page.lines] == [
        ("Soup\t£4.80", True),
        ("Pie\t£7.00", False),
    ]


def scanned_pages(count):
    sheet = Sheet()
    for _ in range(count):
        sheet.canvas.drawImage(ImageReader(Image.linear_gradient("L")), 0, 0, 600, 800)
        sheet.turn_page()
    return sheet.pdf()


@pytest.mark.parametrize(
    ("make", "code", "advice"),
    [
        (lambda: encoded(Image.new("1", (9_000, 6_000))), "too_large", "make it smaller"),
        (
            lambda: zipped({f"{n}.jpg": "" for n in range(limits.MAX_PICTURES + 1)}),
            "too_large",
            "smaller parts",
        ),
        (lambda: scanned_pages(limits.MAX_PICTURES + 1), "too_large", "20 photos or scanned pages"),
        (lambda: zipped({"a.png": encoded(board()), "b.png": "no picture"}), "unknown_format", "damaged"),
        (lambda: encoded(board(), "JPEG")[:2_000], "unknown_format", "cut off"),
        (lambda: encoded(Image.new("L", (4_000, 20))), "unknown_format", "too narrow"),
        (lambda: b"\0\0\0\x18ftypheic" + bytes(40), "unknown_format", "Save it as a JPEG"),
    ],
    ids=["pixels", "pictures", "scanned pages", "one damaged", "cut off", "narrow", "HEIC"],
)
def test_a_refusal_comes_before_any_reading_and_says_what_to_do(make, code, advice, monkeypatch):
    monkeypatch.setattr(recognition, "phrases_in", None)
    error = refusal(make())
    assert (error.code, advice in str(error)) == (code, True)


def test_a_picture_with_more_text_than_there_is_time_for_is_refused(monkeypatch):
    monkeypatch.setattr(recognition, "_LENGTH_BUDGET", 5)
    error = refusal(encoded(board()))
    assert (error.code, "each half" in str(error)) == ("too_large", True)


def test_a_picture_without_text_is_refused():
    assert "Take or scan it again" in str(refusal(encoded(Image.linear_gradient("L"))))


def test_no_code_that_downloads_is_loaded():
    program = "import sys, shoplore_fact_memory.text.readers.pictures; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert not {"rapidocr", "requests"} & set(loaded.split())
