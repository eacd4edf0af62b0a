"""Opens a JPEG, PNG or WebP file as upright pixels of a bounded size."""

import io

import numpy as np
from PIL import Image, ImageOps

from shoplore_common.i18n import _
from shoplore_fact_memory.text.readers import limits
from shoplore_fact_memory.text.readers.contents import Unreadable

from .models import Pixels

# Enough for the small print of a whole page. A larger picture is scaled down.
WORKING_PIXELS = 8_000_000
_MIN_SIDE = 16
_MAX_ASPECT = 40
_DAMAGED = _("This picture is damaged or cut off. Take or save it again, and send the new copy.")

# The size is checked below, with a message for the owner.
Image.MAX_IMAGE_PIXELS = None


def opened(data: bytes) -> Image.Image:
    """Reads and checks only the file's header, which is quick."""
    try:
        image = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP"))
    except OSError:
        raise Unreadable(_DAMAGED) from None
    if image.width * image.height > limits.MAX_PIXELS:
        raise Unreadable(
            _(
                "The picture has more than %(limit)s million pixels. "
                "Take it at the camera's usual size, or make it smaller, then send it again.",
                limit=limits.MAX_PIXELS // 10**6,
            ),
            "too_large",
        )
    if min(image.size) < max(_MIN_SIDE, max(image.size) / _MAX_ASPECT):
        raise Unreadable(_("This picture is too small or too narrow to read. Send one of a whole page."))
    return image


def pixels_of(image: Image.Image) -> Pixels:
    scale = min(1, (WORKING_PIXELS / (image.width * image.height)) ** 0.5)
    size = round(image.width * scale), round(image.height * scale)
    try:
        # A JPEG can be decoded straight to a smaller size.
        image.draft("RGB", size)
        if image.mode == "I;16":
            image = image.point(lambda level: level / 256)
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = (image if image.mode == mode else image.convert(mode)).resize(size)
    except (OSError, SyntaxError):
        raise Unreadable(_DAMAGED) from None
    ImageOps.exif_transpose(image, in_place=True)
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return np.ascontiguousarray(np.asarray(image)[:, :, 2::-1])
