"""A source's tree of sections, and the visibility of each. Only the owner's choice ever widens one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from uuid import UUID, uuid5

from shoplore_common.identity import Visibility
from shoplore_fact_memory.domain.visibility import following, is_wider, most_private

# The titles from the outermost section inwards, as in ("Cats", "Vaccines"). Rows under no heading have ().
Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Section:
    id: UUID
    path: Path
    visibility: Visibility
    # What the owner chose for it. Without one, it follows the section above it, or its source.
    own_visibility: Visibility | None = None

    @property
    def title(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def depth(self) -> int:
        return max(len(self.path) - 1, 0)


# In the source's order, so a parent comes before its children.
Tree = dict[Path, Section]


def with_parents(paths: Iterable[Path]) -> list[Path]:
    """Each path once, in order, after those above it."""
    above = (path[:length] for path in dict.fromkeys(paths) for length in range(bool(path), len(path) + 1))
    return list(dict.fromkeys(above))


def inherited(tree: Tree, path: Path, source: Visibility) -> Visibility:
    return tree[path[:-1]].visibility if len(path) > 1 else source


def renamed(old: Tree, paths: Sequence[Path], moves: Iterable[tuple[Path, Path]]) -> dict[Path, Path]:
    """Finds the renamed sections. Maps each one's new path to its old one.

    "Cakes" became "Bakes" if it is gone, and at least half of the rows in "Bakes" came from it. `paths` has
    the path of each new row, and `moves` the old and new path of each paired row.
    """
    sizes = Counter(above for path in paths for above in with_parents([path]))
    votes = Counter[tuple[Path, Path]]()
    for (before, after), count in Counter(moves).items():
        for pair in zip(reversed(with_parents([before])), reversed(with_parents([after])), strict=False):
            votes[pair] += count
    found: dict[Path, Path] = {}
    taken = set[Path]()
    for (before, after), count in votes.most_common():
        is_free = before not in sizes and before not in taken and after not in old and after not in found
        if is_free and 2 * count >= sizes[after]:
            found[after] = before
            taken.add(before)
    return found


def next_tree(
    old: Tree,
    paths: Sequence[Path],
    old_path_of: Mapping[Path, Path],
    source: Visibility,
    new_ones: Visibility,
    seed: UUID,
) -> Tree:
    """Returns an edition's sections, then those that are gone, which keep their visibility in case they
    return.

    `old_path_of` is the result of `renamed`, and `source` is the source's visibility. A new section is at
    least as private as `new_ones`, and gets an id made from `seed`.
    """
    continued = set(old_path_of.values())
    tree: Tree = {}
    for path in with_parents([*paths, *(path for path in old if path not in continued)]):
        above = inherited(tree, path, source)
        before = old.get(old_path_of.get(path, path)) if path not in continued else None
        if before is None:
            own = new_ones if is_wider(above, new_ones) else None
            tree[path] = Section(uuid5(seed, repr(path)), path, own or above, own)
        elif is_wider(above, before.visibility) and not before.own_visibility:
            # It was private through a parent that it no longer has, so that becomes its own setting.
            tree[path] = Section(before.id, path, before.visibility, before.visibility)
        else:
            was = inherited(old, before.path, source)
            now = following(before.own_visibility, before.visibility, was, above)
            tree[path] = replace(before, path=path, visibility=most_private(now, before.visibility))
    return tree


def with_audiences(
    tree: Tree, was: Visibility, now: Visibility, chosen: Mapping[UUID, Visibility | None]
) -> Tree:
    """The tree once its source goes from `was` to `now`, and the owner has chosen for some sections."""
    changed: Tree = {}
    for path, section in tree.items():
        above = inherited(changed, path, now)
        if section.id in chosen:
            own = chosen[section.id]
            changed[path] = replace(section, visibility=own or above, own_visibility=own)
        else:
            own, before = section.own_visibility, inherited(tree, path, was)
            changed[path] = replace(section, visibility=following(own, section.visibility, before, above))
    return changed


def in_use(tree: Tree, paths: Iterable[Path]) -> Tree:
    """The sections that hold these rows, in their order, and those that the owner has made private."""
    private = (path for path, section in tree.items() if section.own_visibility not in (None, "public"))
    return {path: tree[path] for path in with_parents([*paths, *private])}
