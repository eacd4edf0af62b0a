"""Marks sentences for translation, in any service. The gateway translates them as it shows them.

`_("Row %(row)s is empty.", row=4)` is the string "Row 4 is empty.", which is what REST and the connector
give. It also remembers its template and values, so that a page can later say "Zeile 4 ist leer."
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeAlias

if TYPE_CHECKING:
    from pydantic_core import CoreSchema, core_schema

# A number, a day and a list ("a, b and c") are written in the reader's way. Pass a year or an id as a string.
Value: TypeAlias = str | int | date | Sequence["Value"]

# The serialization context in which a `Phrase` keeps its template: between services, and in a database.
WITH_TEMPLATES = {"with_templates": True}


@dataclass(frozen=True)
class Template:
    """A catalogue's entry, and what fills its `%(name)s` placeholders."""

    message: str
    values: Mapping[str, Value] = field(default_factory=dict)
    # Set if the wording depends on `values["count"]`.
    plural: str | None = None
    # Tells apart two meanings of the same English words.
    context: str | None = None


class Translatable(str):
    """English text with its template. Whatever is made from it by `+`, `join` or an f-string is only text."""

    template: Template

    def __new__(cls, english: str, template: Template) -> Self:
        self = super().__new__(cls, english)
        self.template = template
        return self

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[str, Template]]:
        return type(self), (str(self), self.template)

    @classmethod
    def of(cls, template: Template) -> Self:
        is_plural = template.plural and template.values["count"] != 1
        wording = template.plural if is_plural and template.plural else template.message
        return cls(wording % {name: _in_english(value) for name, value in template.values.items()}, template)

    def for_programs(self, english: str) -> Self:
        """Gives REST and the connector other words, for where they need a field's or a service's name."""
        return type(self)(english, self.template)


def _(message: str, /, **values: Value) -> Translatable:
    return Translatable.of(Template(message, values))


def ngettext(singular: str, plural: str, count: int, /, **values: Value) -> Translatable:
    """Marks a sentence that depends on a number, which it names as `%(count)s`."""
    return Translatable.of(Template(singular, values | {"count": count}, plural=plural))


def pgettext(context: str, message: str, /, **values: Value) -> Translatable:
    """Marks words that mean something else elsewhere, such as "Open", the verb and the state."""
    return Translatable.of(Template(message, values, context=context))


def join(*sentences: str, separator: str = " ") -> str:
    """Joins whole sentences so that each can still be translated. Empty ones are left out."""
    values = {str(number): each for number, each in enumerate(sentences) if each}
    if len(values) < 2:
        return next(iter(values.values()), "")
    return Translatable.of(Template(separator.join(f"%({number})s" for number in values), values))


def rewrite(text: str, change: Callable[[str], str]) -> str:
    """Applies `change` to text. A marked sentence keeps its template, and the text in its values changes."""
    if not isinstance(text, Translatable):
        return change(text)

    def changed(value: Value) -> Value:
        if isinstance(value, str):
            return rewrite(value, change)
        return value if isinstance(value, int | date) else [changed(each) for each in value]

    values = {name: changed(each) for name, each in text.template.values.items()}
    return Translatable(change(str(text)), replace(text.template, values=values))


def dump(value: Value) -> Any:
    """Returns JSON data from which `load` makes the same value, templates included."""
    match value:
        case Translatable(template=template):
            values = {name: dump(each) for name, each in template.values.items()}
            parts = {"values": values, "plural": template.plural, "context": template.context}
            given = {name: part for name, part in parts.items() if part}
            return {"english": str(value), "message": template.message} | given
        case str() | int():
            return value
        case date():
            return {"day": date.isoformat(value)}
    return [dump(each) for each in value]


def load(data: Any) -> Any:
    match data:
        case {"english": str(english), "message": str(message)}:
            values = {name: load(each) for name, each in data.get("values", {}).items()}
            return Translatable(english, Template(message, values, data.get("plural"), data.get("context")))
        case {"day": str(day)}:
            return date.fromisoformat(day)
        case list():
            return [load(each) for each in data]
    return data


def _in_english(value: Value) -> str:
    match value:
        case str():
            return value
        case int():
            return f"{value:,}"
        case date():
            return f"{value.day} {value:%b %Y}"
    items = [_in_english(each) for each in value]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _validate(data: object) -> str:
    if not isinstance(text := load(data), str):
        raise ValueError("This must be text.")
    return text


def _serialize(text: str, info: "core_schema.SerializationInfo") -> Any:
    return dump(text) if info.context == WITH_TEMPLATES else str(text)


class _KeepsTemplate:
    """Imports pydantic only once a model needs it, since the process that reads a file starts without it."""

    def __get_pydantic_core_schema__(self, source: object, handler: object) -> "CoreSchema":
        from pydantic_core import core_schema

        serializer = core_schema.plain_serializer_function_ser_schema(_serialize, info_arg=True)
        return core_schema.no_info_plain_validator_function(_validate, serialization=serializer)

    def __get_pydantic_json_schema__(self, schema: object, handler: object) -> dict[str, str]:
        return {"type": "string"}


# The type of a reply's field that may hold a `Translatable`, which a plain `str` field would reduce to text.
# Never use it for what a user sends, since a template is trusted.
Phrase = Annotated[str, _KeepsTemplate()]
