"""Serves each site of a folder on loopback, drafts its Business page, follows it, and asks its questions.

    python -m benchmarks.sites FOLDER [--only SITE]... [--misses] [--texts FOLDER]

The folder has a folder of files for each site, and a `sites.json` that lists
`{"folder", "business", "language", "country", "hours", "address", "contact", "questions": [{"q", "holds"}]}`.
`hours` is a text with every time at which it opens or closes, `address` lists its parts, the street first,
and `contact` lists its phone numbers and email addresses. Each is empty if the site does not state it.

A question is answered when one fact or passage, from one call of `search_facts`, has all of its `holds`.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from benchmarks.documents.scoring import holds
from benchmarks.sites import scoring
from tests.harness import callers
from tests.harness.connecting import use
from tests.harness.imports import text_of
from tests.harness.sites import Site
from tests.harness.stack import Stack, wait_until

Report = Callable[[str], None]
_DETAILS = {"hours": scoring.hours, "address": scoring.address, "contact": scoring.contact}


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """As a host of static sites does: "/menu" is "menu.html" or "menu/index.html"."""
    files = {f"/{file.relative_to(folder).as_posix()}": file for file in folder.rglob("*") if file.is_file()}

    def content(target: str) -> bytes | int:
        path = unquote(urlsplit(target).path)
        names = (path, f"{path}.html", f"{path.rstrip('/')}/index.html")
        return next((files[name].read_bytes() for name in names if name in files), b"") or 404

    with Site() as site:
        site.otherwise = content
        yield site.url


def fill(owner: callers.Caller, url: str) -> tuple[dict[str, Any], str]:
    """As getting started does, with all accepted. Returns the draft, and the text of the site's document."""
    drafted = owner.post("/api/business/draft", {"url": url})["sections"]
    owner.put("/api/business", {"sections": drafted})
    document = owner.post("/api/documents", {"url": url, "follow": "site", "visibility": "public"})
    path = f"/api/imports/{owner.get('/api/imports')['imports'][0]['id']}"
    if wait_until(lambda: (now := owner.get(path)["status"]) != "reading" and now, "the site") == "pending":
        owner.post(f"{path}/approve")
    return drafted, text_of(owner, document)


def score_draft(case: dict[str, Any], place: dict[str, str], report: Report) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, judge in _DETAILS.items():
        verdict = judge(place.get(name, ""), case[name])
        counts[f"{name} {verdict}"] += 1
        report(f"  {name}, {verdict}: {place.get(name, '')!r}")
    return counts


def score_answers(case: dict[str, Any], assistant: callers.Caller, report: Report) -> Counter[str]:
    counts: Counter[str] = Counter()
    for question in case["questions"]:
        found = use(assistant, "search_facts", query=question["q"])
        texts = [each["text"] for each in found["facts"] + found["passages"]]
        is_answered = any(holds(text, question["holds"]) for text in texts)
        counts.update(questions=1, answered=int(is_answered))
        if not is_answered:
            report(f"  missed: {question['q']} {question['holds']}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", action="append", metavar="SITE", help="one site's folder")
    parser.add_argument("--misses", action="store_true", help="list each draft's details, and the misses")
    parser.add_argument("--texts", type=Path, metavar="FOLDER", help="keep each site's draft and text there")
    options = parser.parse_args()
    cases = json.loads((options.folder / "sites.json").read_text("utf-8"))
    report: Report = print if options.misses else lambda _: None

    total: Counter[str] = Counter()
    with Stack({"FETCH_ALLOW": "127.0.0.1/32"}) as stack:
        person = callers.sign_up(stack.url)
        for case in (each for each in cases if each["folder"] in (options.only or [each["folder"]])):
            owner = person.new_business(
                case["business"], facts=True, language=case["language"], country=case["country"]
            )
            with served(options.folder / case["folder"]) as url:
                drafted, text = fill(owner, url)
            if options.texts:
                kept = json.dumps(drafted, ensure_ascii=False, indent=1)
                (options.texts / f"{case['folder']}.txt").write_text(f"{kept}\n\n{text}", "utf-8")
            report(case["folder"])
            total += score_draft(case, drafted.get("place", {}), report)
            total += score_answers(case, owner.key(facts=True), report)

    share = total["answered"] / max(total["questions"], 1)
    print(f"One search answers {total['answered']} of {total['questions']} questions ({share:.0%}).")
    for name in _DETAILS:
        verdicts = (f"{total[f'{name} {each}']} {each}" for each in ("right", "incomplete", "wrong"))
        print(f"The drafts' {name}: {', '.join(verdicts)}.")


if __name__ == "__main__":
    main()
