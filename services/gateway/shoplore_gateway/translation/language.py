"""One language's catalogue and formats, and which language the request or mail under way is in."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date, time
from gettext import NullTranslations

from babel import Locale, dates, lists, numbers
from markupsafe import Markup, escape

from shoplore_common.i18n import Template, Translatable, Value


@dataclass(frozen=True)
class Language:
    # What `loading.load` knows it by, such as `de_AT`.
    name: str
    catalogue: NullTranslations
    # Gives the dates and numbers, so it has a region where one is known: `de_CH` writes 1’000.
    locale: Locale

    @property
    def code(self) -> str:
        return self.locale.language

    @property
    def own_name(self) -> str:
        return (self.locale.language_name or self.code).capitalize()

    def write(self, value: Value) -> str:
        match value:
            case Translatable(template=template):
                return self._wording(template) % self._written(template)
            case str():
                return value
            case int():
                return numbers.format_decimal(value, locale=self.locale)
            case date():
                return dates.format_skeleton("yMMMd", value, locale=self.locale)
        items = [self.write(each) for each in value]
        if any(isinstance(each, Markup) for each in items):
            return Markup(lists.format_list([escape(each) for each in items], locale=self.locale))
        return lists.format_list(items, locale=self.locale)

    def write_html(self, template: Template) -> Markup:
        """Writes a page's own sentence, which may hold tags. Its values are escaped."""
        return Markup(self._wording(template)) % self._written(template)

    def write_time(self, at: time) -> str:
        return dates.format_time(at, "short", locale=self.locale)

    def _wording(self, template: Template) -> str:
        count = template.values.get("count")
        if template.plural and isinstance(count, int):
            return self.catalogue.ngettext(template.message, template.plural, count)
        if template.context:
            return self.catalogue.pgettext(template.context, template.message)
        return self.catalogue.gettext(template.message)

    def _written(self, template: Template) -> dict[str, str]:
        return {name: self.write(value) for name, value in template.values.items()}


def warmed(language: Language) -> Language:
    """Uses each format once, since Babel reads its files on first use and that would block the event loop."""
    language.write([1, date.min, language.own_name])
    language.write_time(time.min)
    return language


ENGLISH = warmed(Language("en_GB", NullTranslations(), Locale("en", "GB")))
_current = ContextVar("language", default=ENGLISH)


def current() -> Language:
    return _current.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def switch_to(language: Language) -> None:
    """Changes the language for the rest of the enclosing `speaking` block."""
    _current.set(language)


def translate(value: Value) -> str:
    """Writes a marked sentence, number, day or list in the current language. Other text is unchanged."""
    return current().write(value)
