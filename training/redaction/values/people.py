"""Names of people, and of firms named after them."""

from shoplore_fact_memory.text.redaction.folding import bare

from .sampler import Sampler


class People:
    def __init__(self, sampler: Sampler) -> None:
        self._sampler = sampler

    def first(self) -> str:
        sampler = self._sampler
        if sampler.chance(0.16):
            return sampler.word("short_names" if sampler.chance(0.6) else "word_names")
        return self._draw("first")

    def last(self) -> str:
        sampler = self._sampler
        if sampler.has("own_script"):
            return sampler.word("word_surnames") if sampler.chance(0.15) else self._draw("last")
        if sampler.chance(0.04):
            return f"{self._draw('last')}-{self._draw('last')}"
        if sampler.chance(0.06):
            return sampler.word("particles") + self._draw("last")
        return sampler.word("word_surnames") if sampler.chance(0.09) else self._draw("last")

    def full(self) -> str:
        sampler = self._sampler
        form = sampler.word("usual_name_form" if sampler.chance(0.7) else "name_forms")
        last = self.last()
        return form.format(
            first=self.first(),
            middle=self.first(),
            last=last,
            LAST=last.upper(),
            other=self.last(),
            initial=sampler.fill("?"),
        )

    def anyone(self) -> str:
        return self.full() if self._sampler.chance(0.5) else self.first()

    def like(self, name: str) -> str:
        """Another name of about the same length and letter case."""
        is_full = " " in name or (self._sampler.has("unspaced") and len(name) > 2)
        is_surname = self._sampler.chance(0.35) or (self._sampler.has("unspaced") and len(name) == 1)
        other = self.inflected(self.full() if is_full else self.last() if is_surname else self.first())
        return other.lower() if name.islower() else other.upper() if name.isupper() and name[2:] else other

    def inflected(self, name: str) -> str:
        """Perhaps in another grammatical case. The list's "ska>skiej" turns Kowalska into Kowalskiej."""
        sampler = self._sampler
        if not sampler.has("name_endings") or sampler.chance(0.55):
            return name
        changes = [change.split(">") for change in sampler.words("name_endings")]
        longest = max((old for old, _ in changes if name.endswith(old)), key=len, default="")
        endings = [new for old, new in changes if old == longest]
        return name.removesuffix(longest) + sampler.pick(endings)

    def firm(self) -> str:
        """Always with something that marks it as a firm: a bare personal name must count as a person."""
        sampler = self._sampler
        locale = sampler.word("name_locales")
        return sampler.word("firms").format(
            first=sampler.pick(sampler.known.names[locale]["first"]),
            last=sampler.pick(sampler.known.names[locale]["last"]),
            other=sampler.pick(sampler.known.names[locale]["last"]),
            trade=sampler.word("trades"),
            word=sampler.word("scenery").title(),
        )

    def _draw(self, part: str) -> str:
        sampler = self._sampler
        if sampler.has("own_script") and sampler.chance(0.93):
            if sampler.chance(0.4):
                return sampler.word(f"own_{part}")
            return sampler.pick(sampler.known.names[sampler.word("name_locales")][part])
        if sampler.chance(0.12):
            return sampler.word(f"world_{part}")
        (locales,) = sampler.rng.choices(["name_locales", "world_locales", "other_scripts"], [52, 47, 1])
        name = sampler.pick(sampler.known.names[sampler.word(locales)][part])
        return bare(name).title() if sampler.chance(0.1) else name
