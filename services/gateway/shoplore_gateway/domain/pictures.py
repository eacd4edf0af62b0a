"""Makes one document of the pictures that are chosen together."""

import io
import re
import zipfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import PureWindowsPath

from shoplore_common.i18n import _
from shoplore_gateway.translation import translate

from .files import File

MAX_PICTURES = 20
_KINDS = {
    "jpg": re.compile(rb"\xff\xd8\xff"),
    "png": re.compile(rb"\x89PNG"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}


def with_pictures_joined(files: Sequence[File], now: datetime) -> list[File]:
    """The pictures become the pages of one file, in the order in which they were sent."""
    pictures = [file for file in files if _kind_of(file)]
    if not pictures:
        return list(files)
    name = pictures[0].name
    # An iPhone gives every photo this name, which would make each the next version of the last.
    if PureWindowsPath(name).stem.casefold() == "image":
        time = f"{now:%H:%M:%S}"
        name = translate(_("Photo of %(day)s at %(time)s UTC", day=now.date(), time=time)) + ".jpg"
    joined = File(name, pictures[0].content if len(pictures) == 1 else _zipped(pictures))
    return [
        joined if file is pictures[0] else file for file in files if file is pictures[0] or not _kind_of(file)
    ]


def _kind_of(file: File) -> str | None:
    return next((kind for kind, opening in _KINDS.items() if opening.match(file.content)), None)


def _zipped(pictures: Sequence[File]) -> bytes:
    """The same pictures give the same bytes, so they are read once though the form is sent twice."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for page, picture in enumerate(pictures, 1):
            archive.writestr(zipfile.ZipInfo(f"{page}.{_kind_of(picture)}"), picture.content)
    return buffer.getvalue()
