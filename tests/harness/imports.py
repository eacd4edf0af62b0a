"""Short ways to send a document's editions and to look at the result."""

from tests.harness.facts import approve


def table(*rows, header="Item,Price"):
    return "\n".join([header, *rows]).encode()


def edition(owner, document, file):
    """Sends and approves it."""
    return approve(owner, owner.upload(file.encode() if isinstance(file, str) else file, document))


def undo(owner, approved, **options):
    return owner.post(f"/api/imports/{approved['id']}/undo", **options)


def changes(waiting):
    return tuple(waiting["counts"][kind] for kind in ("new", "changed", "removed"))


def rows_of(owner, waiting, **query):
    return owner.every(f"/api/imports/{waiting['id']}/rows", "rows", **query)


def text_of(caller, document):
    return caller.get(f"/api/documents/{document['id']}/text")["text"]


def sections(caller, document):
    return caller.get(f"/api/documents/{document['id']}/sections")["sections"]


def section(owner, document, title, visibility):
    """Chooses who may know the section with this title."""
    [found] = [each for each in sections(owner, document) if each["title"] == title]
    return owner.patch(f"/api/documents/{document['id']}/sections/{found['id']}", {"visibility": visibility})
