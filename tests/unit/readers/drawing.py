"""Draws PDFs and pictures stroke by stroke. `y` counts down from the top of a page of 600 by 800 points."""

import io
from contextlib import contextmanager

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

PLAIN, BOLD, ITALIC = "Helvetica", "Helvetica-Bold", "Helvetica-Oblique"


class Sheet:
    def __init__(self):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, pagesize=(600, 800), invariant=True)

    def write(self, x, y, text, size=10, font=PLAIN, **options):
        """Returns where the text ends."""
        with self.state():
            self.canvas.setFont(font, size)
            self.canvas.drawString(x, 800 - y, text, **options)
        return x + self.canvas.stringWidth(text, font, size)

    def centre(self, x, y, text, size=10, font=PLAIN):
        self.write(x - self.canvas.stringWidth(text, font, size) / 2, y, text, size, font)

    def row(self, y, *cells, xs=(50, 250, 330, 410), **style):
        for x, cell in zip(xs, cells, strict=False):
            self.write(x, y, cell, **style)

    def line(self, x1, y1, x2, y2):
        self.canvas.line(x1, 800 - y1, x2, 800 - y2)

    def box(self, x, y, width, height, fill=None):
        with self.state(fill):
            self.canvas.rect(x, 800 - y - height, width, height, stroke=fill is None, fill=fill is not None)

    @contextmanager
    def state(self, colour=None):
        self.canvas.saveState()
        if colour:
            self.canvas.setFillColor(colour)
        yield self.canvas
        self.canvas.restoreState()

    def turn_page(self):
        self.canvas.showPage()

    def pdf(self):
        self.canvas.save()
        return self._file.getvalue()


def photographed(pdf, box, scale=2):
    """Returns a part of a PDF's first page as a picture."""
    image = pypdfium2.PdfDocument(pdf)[0].render(scale).to_pil().convert("RGB")
    return image.crop([side * scale for side in box])


def encoded(image, format_="PNG", **options):
    file = io.BytesIO()
    image.save(file, format_, **options)
    return file.getvalue()


def board(heading="Lunch"):
    """A small picture of three dishes and their prices."""
    sheet = Sheet()
    sheet.write(50, 60, heading, 22, BOLD)
    for y, *cells in ((90, "Leek soup", "£4.50"), (110, "Fish pie", "£11.00"), (130, "Plum tart", "£6.20")):
        sheet.row(y, *cells, size=13)
    return photographed(sheet.pdf(), (20, 10, 330, 170))
