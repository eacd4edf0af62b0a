"""Made-up values for the corpus's slots, so that the model learns wording and form, not examples."""

import random
import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from faker import Faker

from shoplore_fact_memory.text.redaction.protected import well_known_names

from ..dictionaries import Dictionaries
from ..rows import Part, Row
from .addresses import Addresses
from .codes import Codes
from .goods import Goods
from .people import People
from .sampler import Sampler

# How often a labelled value in a note is swapped for a made-up one.
_SWAP_RATES = {
    "org": 0.45,
    "product": 0.3,
    "place": 0.5,
    "address": 0.6,
    "phone": 0.4,
    "id": 0.2,
    "code": 0.2,
    "email": 0.3,
    "handle": 0.7,
}
_PERSON_INSTEAD_RATES = {"org": 0.1, "firm": 0.1, "brand": 0.03}
# Slots that are filled from the word list of this name, and are no personal data.
_WORD_SLOTS = {
    "when": "when",
    "day": "days",
    "role": "roles",
    "lock": "locks",
    "holiday": "holidays",
    "composer": "composers",
    "column": "columns",
    "cell": "cells",
    "staffing": "staffing",
    "task": "tasks",
    "social": "social_networks",
    "title": "titles",
    "described": "password_descriptions",
}


class Values:
    """Values in one language. `notes` give its firms and products, and `prose` its plain words."""

    def __init__(
        self, rng: random.Random, language: str, notes: list[Row], prose: list[Row], known: Dictionaries
    ) -> None:
        self.sampler = sampler = Sampler(rng, language, prose, known)
        self._goods = goods = Goods(sampler)
        self.people = people = People(sampler)
        self.codes = codes = Codes(sampler, people)
        self._well_known = set(well_known_names())
        latin = Faker("la")
        latin.random = rng
        self._seen: dict[str, list[str]] = defaultdict(list)
        for label, text in sorted({part for row in notes for part in row if part.text}):
            self._seen[label].append(text)

        # For each slot, the label of its value and the function that makes one.
        self._slots: dict[str, tuple[str, Callable[[], str]]] = {
            "person": ("person", people.anyone),
            "first": ("person", people.first),
            "last": ("person", people.last),
            "full": ("person", people.full),
            "family": ("person", lambda: people.last() + "s"),
            "address": ("address", Addresses(sampler, people).street),
            "email": ("email", codes.email),
            "phone": ("phone", codes.phone),
            "card": ("card", partial(sampler.form, "cards")),
            "last4": ("card", partial(sampler.fill, "####")),
            "id": ("id", partial(sampler.form, "ids")),
            "login": ("id", codes.login),
            "secret": ("secret", codes.password),
            "phrase": ("secret", codes.passphrase),
            "pin": ("secret", partial(sampler.form, "pins")),
            "token": ("secret", codes.token),
            "birthdate": ("birthdate", partial(codes.date, 1940, 2024)),
            "birthday": ("birthdate", partial(codes.date, 1940, 2024, "yearless_dates")),
            "handle": ("handle", codes.handle),
            "org": ("org", self._org),
            "maker": ("org", self._maker),
            "firm": ("org", people.firm),
            "brand": ("org", lambda: sampler.pick(well_known_names())),
            "designer": ("ignore", lambda: sampler.faker().parse("{{first_name}} {{last_name}}")),
            "product": ("product", self._product),
            "dish": ("product", goods.dish),
            "Dish": ("product", lambda: goods.capitalised(goods.dish())),
            "food": ("product", goods.food),
            "Food": ("product", lambda: goods.food().capitalize()),
            "ingredients": ("product", goods.ingredients),
            "Ingredients": ("product", lambda: goods.capitalised(goods.ingredients())),
            "Ware": ("product", lambda: goods.capitalised(goods.ware())),
            "amount": ("", partial(sampler.form, "bare_prices")),
            "size": ("", partial(sampler.form, "sizes")),
            "place": ("place", self._place),
            "code": ("code", partial(sampler.form, "references")),
            "model": ("code", partial(sampler.form, "model_numbers")),
            "promo": ("code", codes.promotion),
            "shop_handle": ("", codes.shop_handle),
            "link": ("", codes.link),
            "file": ("", codes.file_name),
            "heading": ("", self.heading),
            "thing": ("", self._thing),
            "Thing": ("", lambda: self._thing().capitalize()),
            "word": ("", sampler.plain_word),
            "Word": ("", lambda: sampler.plain_word().capitalize()),
            "Role": ("", lambda: sampler.word("roles").capitalize()),
            "network": ("", lambda: sampler.word("scenery").title() + sampler.word("network_ends")),
            "colour": ("", lambda: sampler.pick(["#{:06x}", "#{:06X}"]).format(rng.getrandbits(24))),
            "year": ("", lambda: str(rng.randint(sampler.pick([1850, 2015]), 2032))),
            "date": ("", partial(codes.date, 2023, 2030)),
            "yearless": ("", partial(codes.date, 2023, 2030, "yearless_dates")),
            "past": ("", partial(codes.date, 1950, 2022)),
            "hours": ("", lambda: sampler.word("hours").format(rng.randint(6, 11), rng.randint(12, 22))),
            "price": ("", partial(sampler.form, "prices")),
            "small": ("", partial(sampler.form, "shelf_marks")),
            "n": ("", partial(sampler.form, "quantities")),
            "lorem": ("", partial(latin.sentence, 8)),
            "filler": ("", lambda: "我们" * rng.randint(1, 4) + sampler.pick(["", "", "。", "，"])),
            **{slot: ("", partial(sampler.word, words)) for slot, words in _WORD_SLOTS.items()},
        }

    def vary(self, part: Part) -> Part:
        """Fills a slot, or perhaps swaps a labelled value for another of its kind."""
        # A bare personal name counts as a person even where a firm could stand.
        if self.sampler.chance(_PERSON_INSTEAD_RATES.get(part.label, 0)):
            return Part("person", self.people.anyone())
        if not part.text:
            label, make = self._slots[part.label]
            return self._unless_well_known(Part(label, make()))
        return self._unless_well_known(Part(part.label, self._like(*part)))

    def _unless_well_known(self, part: Part) -> Part:
        """Ignores the brands that a list protects, which would teach that a full name is a firm."""
        is_listed = part.label != "person" and " " in part.text and part.text in self._well_known
        return Part("ignore", part.text) if is_listed else part

    def heading(self) -> str:
        sampler = self.sampler
        first = sampler.plain_word().capitalize() if sampler.chance(0.1) else sampler.word("headings")
        return f"{first}, {sampler.word('headings')}" if sampler.chance(0.25) else first

    def _like(self, label: str, text: str) -> str:
        sampler = self.sampler
        if label == "person":
            # A name that is also a word was usually chosen for its sentence.
            return (
                self.people.like(text) if sampler.chance(0.55 if sampler.is_common(text) else 0.85) else text
            )
        if label == "secret" and re.search(r"[^\W\d]{3}", text):
            make = self.codes.passphrase if " " in text else self.codes.password
            return make() if sampler.chance(0.7) else text
        if label == "birthdate":
            slot = "birthdate" if len(re.findall(r"\d+", text)) > 1 else "birthday"
            return self._slots[slot][1]() if sampler.chance(0.6) else text
        if label == "handle" and "/" in text:
            return text
        if sampler.chance(_SWAP_RATES.get(label, 0)):
            return self._slots[label][1]()
        return sampler.redraw_digits(text)

    def _org(self) -> str:
        sampler = self.sampler
        if sampler.chance(0.3):
            return self.people.firm()
        if sampler.chance(0.4):
            return self._maker()
        if sampler.chance(0.2):
            return self._coined_name()
        return sampler.pick(well_known_names() if sampler.chance(0.4) else self._seen["org"])

    def _maker(self) -> str:
        sampler = self.sampler
        if sampler.has("own_script") or sampler.chance(0.45):
            return sampler.word("brands")
        # A chain called "Anna" would teach that a bare name is a firm.
        brand = sampler.pick(sampler.known.brands)
        return self._coined_name() if set(brand.lower().split()) <= sampler.known.common_names else brand

    def _coined_name(self) -> str:
        stem = self.sampler.plain_word()[: self.sampler.pick([4, 5, 6])]
        return stem.capitalize() + self.sampler.word("brand_ends")

    def _product(self) -> str:
        sampler = self.sampler
        if sampler.chance(0.35):
            return self._goods.capitalised(self._goods.dish() if sampler.chance(0.6) else self._goods.ware())
        if sampler.chance(0.3):
            return sampler.pick(self._seen["product"])
        if sampler.chance(0.75):
            return sampler.word("products" if sampler.chance(0.75) else "world_products")
        words = " ".join(sampler.plain_word() for _ in range(sampler.pick([1, 1, 2])))
        return words.title() if sampler.chance(0.5) else words.capitalize()

    def _thing(self) -> str:
        if self.sampler.chance(0.5):
            return self.sampler.word("things")
        return self._goods.food() if self.sampler.chance(0.5) else self.sampler.dictionary_word("thing")

    def _place(self) -> str:
        return self.sampler.town() if self.sampler.chance(0.7) else self.sampler.pick(self._seen["place"])
