"""Opens the XML parts of an Office or OpenDocument file."""

import posixpath
import zipfile
from xml.etree.ElementTree import Element, fromstring


def part(archive: zipfile.ZipFile, name: str) -> Element:
    """Parses a part, or gives an empty element if there is none.

    Namespaces are dropped, because the strict and the usual form of a file differ only in them.
    An `r:id`, which names another part, becomes `rid`.
    """
    try:
        # Expat fetches no external entity, and stops one that expands without bound.
        root = fromstring(archive.read(name))
    except KeyError:
        return Element("missing")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.attrib:
            element.attrib = {
                "rid" if key.endswith("relationships}id") else key.rpartition("}")[2]: value
                for key, value in element.attrib.items()
            }
    return root


def related(archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    """Returns the names of the parts that a part refers to, by `rid`."""
    folder, file = posixpath.split(name)
    return {
        link.get("Id", ""): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        for link in part(archive, f"{folder}/_rels/{file}.rels")
    }


def number(value: str | None, default: int = 0) -> int:
    return int(value) if value and value.removeprefix("-").isdecimal() else default
