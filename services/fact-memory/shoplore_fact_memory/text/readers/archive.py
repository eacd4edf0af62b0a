"""Tells which format a zip file is, and checks its unpacked size before a reader opens it."""

import io
import re
import zipfile

from shoplore_common.i18n import _

from . import chats, limits
from .contents import Unreadable
from .document import Document
from .progress import Progress

LOCKED = _("The file is locked with a password. Save a copy without one, then send that.")
OTHER_PICTURE = _(
    "This kind of picture cannot be read. Save it as a JPEG or PNG, then send that. "
    "On an iPhone, choose it from your photo library and not from Files, and it is converted for you."
)
_PHOTOS = (".jpg", ".jpeg", ".png", ".webp")
# What macOS and Windows add to a folder.
_CLUTTER = re.compile(r"/$|(?:^|/)(?:__MACOSX/|\.|Thumbs\.db$)")
_PICTURES = (".webp", ".png", ".jpg", ".jpeg", ".gif", ".emf", ".wmf", ".tif", ".tiff")
_OPENDOCUMENT = re.compile(rb"opendocument\.(text|presentation|spreadsheet)")
_SAVE_AS = {
    "xl/workbook.bin": _("This is a binary Excel workbook. Save it as .xlsx, then send that."),
    "Index/Document.iwa": _("This is a Pages or Numbers file. Export it for Word or Excel, then send that."),
    "content.xml": _("This kind of OpenDocument file cannot be read. Save it as a PDF, then send that."),
}


def read(data: bytes, progress: Progress) -> Document:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile:
        raise Unreadable(
            _("This Excel, Word or zip file is damaged or cut off. Save it again, and send the new copy.")
        ) from None
    _check(archive)
    names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        from .workbooks import xlsx

        return xlsx.read(data, archive)
    if any(name.startswith("word/document") for name in names):
        from .office import word

        return word.read(archive)
    if "ppt/presentation.xml" in names:
        from .office import powerpoint

        return powerpoint.read(archive)
    if kind := "mimetype" in names and _OPENDOCUMENT.search(archive.read("mimetype")):
        from .office import opendocument
        from .workbooks import ods

        readers = {b"text": opendocument.read_text, b"presentation": opendocument.read_slides}
        return readers.get(kind[1], ods.read)(archive)
    if "_chat.txt" in names or any("whatsapp" in name.lower() and name.endswith(".txt") for name in names):
        raise Unreadable(chats.ADVICE, "looks_like_records")
    files = [each for each in archive.infolist() if not _CLUTTER.search(each.filename)]
    if files and all(each.filename.lower().endswith(_PHOTOS) for each in files):
        from . import pictures

        limits.check_pictures(len(files))
        return pictures.read([archive.read(each) for each in files], progress)
    advice = (advice for member, advice in _SAVE_AS.items() if member in names)
    raise Unreadable(next(advice, _("This is a zip file. Unpack it, then send the files that it holds.")))


def _check(archive: zipfile.ZipFile) -> None:
    # `zipfile` never returns more than a member's declared size, so a false one gains nothing.
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise Unreadable(LOCKED)
    # Photos hardly shrink when zipped, so they are no zip bomb. Only what they grow by is counted.
    unpacked = sum(
        member.file_size - member.compress_size * member.filename.lower().endswith(_PICTURES)
        for member in members
    )
    if unpacked > limits.MAX_UNPACKED_BYTES or len(members) > limits.MAX_ARCHIVE_MEMBERS:
        raise limits.too_large(
            _(
                "The file unpacks to more than %(size)s MiB or %(parts)s parts.",
                size=limits.MAX_UNPACKED_BYTES // limits.MIB,
                parts=limits.MAX_ARCHIVE_MEMBERS,
            )
        )
