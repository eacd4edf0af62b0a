"""Dishes, ingredients and wares as menus and price lists write them, with rare words among them."""

import re

from .sampler import Sampler


class Goods:
    def __init__(self, sampler: Sampler) -> None:
        self._sampler = sampler

    def food(self) -> str:
        sampler = self._sampler
        if not sampler.has("own_script") and sampler.chance(0.3):
            return sampler.word("world_foods")
        return sampler.word("foods") if sampler.chance(0.4) else sampler.dictionary_word("food")

    def dish(self) -> str:
        """Fills a form such as "{food} with {food}"."""
        return re.sub(r"\{(\w+)\}", lambda slot: self._part(slot[1]), self._sampler.word("dishes"))

    def ingredients(self) -> str:
        sampler = self._sampler
        count = sampler.pick([2, 2, 3, 3, 4, 5])
        parts = [self.dish() if sampler.chance(0.3) else self.food() for _ in range(count)]
        return sampler.word("list_marks").join(parts)

    def ware(self) -> str:
        sampler = self._sampler
        thing = sampler.word("wares") if sampler.chance(0.3) else sampler.dictionary_word("thing")
        return (
            thing
            if sampler.chance(0.6)
            else sampler.pick(["{0} {1}", "{1} {0}"]).format(thing, sampler.plain_word())
        )

    def capitalised(self, text: str) -> str:
        return text.title() if self._sampler.chance(0.35) else text[:1].upper() + text[1:]

    def _part(self, name: str) -> str:
        match name:
            case "food":
                return self.food()
            case "Food":
                return self.food().capitalize()
            case "town":
                return self._sampler.town()
            case _:
                return self._sampler.word(name)
