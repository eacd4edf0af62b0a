"""Street addresses, without their town, in the forms of the six markets."""

import re

from .chance import Chance

_ELSEWHERE = (
    "fr_FR",
    "es_ES",
    "it_IT",
    "nl_NL",
    "pl_PL",
    "cs_CZ",
    "sv_SE",
    "fi_FI",
    "pt_BR",
    "da_DK",
    "hu_HU",
)


class Addresses:
    def __init__(self, chance: Chance) -> None:
        self._chance = chance

    def street(self, german: bool) -> str:
        chance = self._chance
        if chance(0.04):
            return chance.faker(chance.pick(_ELSEWHERE)).street_address().replace("\n", ", ")
        market = "de" if german or chance(0.05) else chance.pick(["en"] * 7 + ["in"] * 2 + ["other"] * 2)
        form = chance.filled(chance.word(f"address_{market}")).replace("+", "#")
        return re.sub(r"\{(\w+)\}", lambda slot: self._part(slot[1]), form)

    def town(self, german: bool) -> str:
        chance = self._chance
        if chance(0.4) and not german:
            return chance.word("towns")
        return chance.word("towns_de" if german else "towns_en")

    def _part(self, name: str) -> str:
        chance = self._chance
        match name:
            case "no":
                return chance.filled(
                    chance.pick(["%", "%#", "%#", "%#", "%##", "%##", "%###", "%####", "%#a", "%B"])
                )
            case "name":
                if chance(0.45):
                    return chance.faker(chance.pick(["en_GB", "en_US"])).last_name()
                return chance.word("scenery").title() + (chance.word("scenery_ends") if chance(0.4) else "")
            case "de_last" | "de_first" | "in_last" | "in_first" | "fr_last" | "fr_first":
                locale = {"de": "de_DE", "in": "en_IN", "fr": "fr_CA"}[name[:2]]
                return getattr(chance.faker(locale), f"{name[3:]}_name")()
            case _:
                return chance.word(name)
