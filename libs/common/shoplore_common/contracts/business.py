"""The Business page."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, Field

from shoplore_common.contracts.attribution import Author
from shoplore_common.contracts.base import Call, Done, Id, Reply, Request, Text
from shoplore_common.contracts.paging import Page, Paged
from shoplore_common.i18n import _

Section = Literal["what", "audience", "offer", "brand", "place", "policies", "goals", "notes"]
SECTIONS: tuple[Section, ...] = get_args(Section)
# What a `public` credential never reads.
PRIVATE_SECTIONS: tuple[Section, ...] = ("goals", "notes")

TITLES: dict[Section, str] = {
    "what": _("What it is"),
    "audience": _("Who it's for"),
    "offer": _("What it sells"),
    "brand": _("Brand"),
    "place": _("Hours and place"),
    "policies": _("Policies"),
    "goals": _("Goals"),
    "notes": _("Notes"),
}

# Every text of the page, by its dotted path, with its cap in code points.
CAPS = {
    "what": 600,
    "audience": 600,
    "offer": 4000,
    "brand.colors": 300,
    "brand.fonts": 300,
    "brand.voice": 600,
    "place.hours": 600,
    "place.address": 300,
    "place.contact": 300,
    "policies": 4000,
    "goals": 1000,
    "notes": 4000,
}

_MIN_ERASED_LENGTH = 3
MAX_PLACES = 500

Sections = dict[Section, str | dict[str, str]]
Version = Annotated[int, Field(ge=0, lt=2**31, strict=True)]


def nest(by_path: Mapping[str, object]) -> dict[str, Any]:
    """From dotted paths to sections, with a group's fields inside it."""
    nested: dict[str, Any] = {}
    for path, value in by_path.items():
        section, _dot, field = path.partition(".")
        nested[section] = nested.get(section, {}) | {field: value} if field else value
    return nested


def _text(path: str) -> Text:
    return Text(CAPS[path], blank=True)


class BrandChange(Request):
    colors: Annotated[str, _text("brand.colors")] | None = None
    fonts: Annotated[str, _text("brand.fonts")] | None = None
    voice: Annotated[str, _text("brand.voice")] | None = None


class PlaceChange(Request):
    hours: Annotated[str, _text("place.hours")] | None = None
    address: Annotated[str, _text("place.address")] | None = None
    contact: Annotated[str, _text("place.contact")] | None = None


class SectionsChange(Request):
    """Only what is named changes. `""` or null empties a text, and null empties a group."""

    what: Annotated[str, _text("what")] | None = None
    audience: Annotated[str, _text("audience")] | None = None
    offer: Annotated[str, _text("offer")] | None = None
    brand: BrandChange | None = None
    place: PlaceChange | None = None
    policies: Annotated[str, _text("policies")] | None = None
    goals: Annotated[str, _text("goals")] | None = None
    notes: Annotated[str, _text("notes")] | None = None

    def texts(self) -> dict[str, str]:
        """The new text of each dotted path that this names."""
        given = self.model_dump(exclude_unset=True)
        texts = {}
        for path in CAPS:
            section, _dot, field = path.partition(".")
            if section not in given:
                continue
            if not field or given[section] is None:
                texts[path] = given[section] or ""
            elif field in given[section]:
                texts[path] = given[section][field] or ""
        return texts


class WithView(Request):
    view: Literal["current", "confirmed"] = "current"
    """`confirmed` gives the page as an owner last confirmed it. A `public` credential always gets that."""


class ReadBusiness(WithView):
    project: Id | None = None
    """A project key must name its own project."""


class ReadHistory(Paged):
    view: Literal["history"] = "history"


class WriteBusiness(Request):
    sections: SectionsChange
    base_version: Version | None = None
    """The write is refused if a section that it would change has changed since this version."""


class ConfirmBusiness(Request):
    version: Version | None = None
    """The version that the person saw. If a newer one exists, nothing is confirmed."""


class RestoreVersion(Request):
    version: Version
    base_version: Version | None = None
    """The preview's `baseVersion`. If the page has changed since, nothing is restored."""


class ByVersion(Request):
    version: int = Field(ge=0, lt=2**31)


def _long_enough(text: str) -> str:
    if len(text) < _MIN_ERASED_LENGTH:
        raise ValueError(
            _(
                "Give at least %(least)s characters, so that nothing else is erased too.",
                least=_MIN_ERASED_LENGTH,
            )
        )
    return text


class UnwantedText(Request):
    text: Annotated[str, Text(max(CAPS.values())), AfterValidator(_long_enough)]
    """Letter case and the kind of space between words do not matter."""


class EraseText(UnwantedText):
    places: list[Annotated[str, Field(max_length=64)]] | None = Field(None, max_length=MAX_PLACES)
    """Ids from `find-text`. The text is erased from these places alone, or without this from every place."""


class Business(Reply):
    sections: Sections
    empty: bool
    version: int
    updated_at: datetime | None
    written_by: Author | None
    confirmed: bool
    unconfirmed_sections: list[Section]
    """The sections that differ from the last confirmed version."""
    can_edit: bool = False
    can_confirm: bool = False
    note: str


class Written(Business):
    changed: list[Section]


class PastVersion(Reply):
    version: int
    updated_at: datetime
    written_by: Author
    changed: list[Section]
    sections: Sections
    erased: bool
    after_erased: bool
    """The version before this one is erased, so what this one changed within a section is not known."""
    last_confirmed: bool
    """This is the version that `view=confirmed` and `public` credentials read."""


class History(Page):
    versions: list[PastVersion]
    note: str


class TextChange(Reply):
    section: Section
    path: str
    """Such as `notes` or `place.hours`."""
    old: str
    new: str


class RestorePreview(Reply):
    version: int
    base_version: int
    """The current version, to pass to the restore."""
    changes: list[TextChange]
    confirms: bool
    """Whether restoring would change the confirmed view too."""
    note: str


class VersionMatch(Reply):
    version: int
    updated_at: datetime
    sections: list[Section]
    excerpt: str
    """The first match, with the words around it."""


class TextPlace(Reply):
    """One match, with the words around it on its line."""

    id: str
    section: Section
    path: str
    before: str
    match: str
    after: str
    versions: int
    """How many versions have it."""
    in_current: bool
    in_confirmed: bool


class TextMatches(Reply):
    versions: list[VersionMatch]
    """Newest first, and at most 200."""
    total: int
    places: list[TextPlace]
    """The newest version's first, and at most 500."""
    total_places: int
    in_current: bool
    """The page holds the text now. Erasing takes it out of the page too, as a new version."""
    in_confirmed: bool
    """The confirmed view holds the text. Erasing leaves the rest of that view as it is."""
    note: str


class TextErased(Reply):
    erased: int
    """How many versions held the text."""
    in_current: bool


READ = Call("business-memory", "/business/read", ReadBusiness, Business, timeout=5)
HISTORY = Call("business-memory", "/business/history", ReadHistory, History, timeout=5)
WRITE = Call("business-memory", "/business/write", WriteBusiness, Written)
FILL_EMPTY = Call("business-memory", "/business/fill-empty", SectionsChange, Written)
CONFIRM = Call("business-memory", "/business/confirm", ConfirmBusiness, Business)
RESTORE = Call("business-memory", "/business/restore", RestoreVersion, Written)
ERASE_VERSION = Call("business-memory", "/business/erase-version", ByVersion, Done)
PREVIEW_RESTORE = Call("business-memory", "/business/preview-restore", ByVersion, RestorePreview, timeout=5)
FIND_TEXT = Call("business-memory", "/business/find-text", UnwantedText, TextMatches, timeout=60)
ERASE_TEXT = Call("business-memory", "/business/erase-text", EraseText, TextErased, timeout=60)
