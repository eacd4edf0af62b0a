"""The files and the website that trials send to Shoplore, the same on every run."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from openpyxl import Workbook
from PIL import Image

from benchmarks.speed import workload
from tests.harness.sites import page

_MENU = Path(__file__).parents[2] / "tests/samples/documents/awkward/two-column-menu-askew.jpg"
# A phone's 12 megapixels.
_PHOTO_SIZE = (4032, 3024)
_FACTS_PER_SECTION, _SECTIONS_PER_CHAPTER = 10, 10
# As many as are read of one site.
_PAGES = 50
_FACTS_PER_PAGE = 20
# A site builder puts about 100 KB of markup around the words of each page.
_LAYOUT = '<div class="block row-fluid col-12" data-motion="fade"><div class="spacer"></div></div>' * 1200


def workbook(rows: int) -> bytes:
    book, file = Workbook(), BytesIO()
    book.worksheets[0].append(["Item", "Price", "Lead time"])
    for number, item in enumerate(workload.items(rows)):
        book.worksheets[0].append([item, f"${number % 90 + 4}.50", f"{number % 7 + 2} days"])
    book.save(file)
    return file.getvalue()


def handbook(facts: int) -> bytes:
    """Markdown, in chapters and sections."""
    lines = []
    for number, fact in enumerate(workload.facts(facts)):
        section, row = divmod(number, _FACTS_PER_SECTION)
        if row == 0:
            chapter, within = divmod(section, _SECTIONS_PER_CHAPTER)
            lines += [f"\n## Floor {chapter + 1}"] if within == 0 else []
            lines.append(f"\n### Aisle {section + 1}\n")
        lines.append(f"- {fact}")
    return "\n".join(lines).encode()


def photos(count: int, seed: int = 0) -> bytes:
    """A zip of photos of a menu, each at a slightly different angle."""
    menu, file = Image.open(_MENU).convert("RGB"), BytesIO()
    with ZipFile(file, "w") as archive:
        for number in range(count):
            turned = menu.rotate((seed * count + number) / 2, Image.Resampling.BICUBIC, fillcolor="white")
            with archive.open(f"{number}.jpg", "w") as photo:
                turned.resize(_PHOTO_SIZE).save(photo, "JPEG", quality=90)
    return file.getvalue()


def site(pages: int = _PAGES) -> dict[str, str]:
    """Pages by their paths. Each links to all the others."""
    paths = ["/", *(f"/aisle-{number}" for number in range(1, pages))]
    menu = "".join(f'<a href="{path}">Aisle {number}</a>' for number, path in enumerate(paths))
    facts, site = iter(workload.facts(pages * _FACTS_PER_PAGE, seed=8)), {}
    for number, path in enumerate(paths):
        words = "".join(f"<p>{next(facts)}</p>" for _ in range(_FACTS_PER_PAGE))
        site[path] = page(f"Aisle {number}", f"<nav>{menu}</nav><main>{_LAYOUT}{words}</main>")
    return site
