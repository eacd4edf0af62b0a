"""The limits on an import file. `docs/documents.md` and `docs/monitoring.md` give the main ones."""

from shoplore_common.i18n import _, join

from .contents import Unreadable

MIB = 2**20

MAX_CHARACTERS = 2_000
MAX_FACTS = 100_000
# A list of facts may have this many rows, counting the withdrawn and expired ones.
MAX_ROWS = 500_000
# Room for a spreadsheet saved with all of its 1,048,576 empty rows.
MAX_LINES = 2_000_000
MAX_CELLS = 1_000_000
MAX_COLUMNS = 256
MAX_PAGES = 1_000
# Photos, or a PDF's scanned pages.
MAX_PICTURES = 20
# Room for a phone's "50 megapixels".
MAX_PIXELS = 51_000_000
MAX_UNPACKED_BYTES = 100 * MIB
MAX_ARCHIVE_MEMBERS = 10_000

MAX_CPU_SECONDS = 60
# CPU time added for each picture. One takes up to 10 seconds, and the rest allows for a slower machine.
PICTURE_CPU_SECONDS = 30
# By the clock, so longer: a busy machine gives the child only a share of a core. Each picture restarts it.
TIMEOUT_SECONDS = 180
MAX_MEMORY_BYTES = 2_048 * MIB


def too_large(cause: str) -> Unreadable:
    return Unreadable(join(cause, _("Send it in smaller parts.")), "too_large")


def too_many_rows() -> Unreadable:
    return too_large(_("The file has too many rows: an import takes up to %(limit)s facts.", limit=MAX_FACTS))


def check_pictures(count: int) -> None:
    if count > MAX_PICTURES:
        raise too_large(
            _("The document has more than %(limit)s photos or scanned pages.", limit=MAX_PICTURES)
        )


def too_many_facts() -> Unreadable:
    return Unreadable(
        _(
            "The file has more than %(limit)s facts, which is all that a memory holds. "
            "Remove some, then send it again.",
            limit=MAX_FACTS,
        ),
        "too_large",
    )


def check_grid(rows: int, cells: int, columns: int = 0) -> None:
    """Refuses tables that have too many rows below their header, cells or columns."""
    if rows > MAX_FACTS + 1:
        raise too_many_rows()
    if cells > MAX_CELLS:
        raise too_large(_("The file has more than %(limit)s cells.", limit=MAX_CELLS))
    if columns > MAX_COLUMNS:
        raise too_large(_("A table has more than %(limit)s columns.", limit=MAX_COLUMNS))
