"""Imports each file of a folder, and asks the questions in the folder's `questions.json`.

    python -m benchmarks.documents FOLDER... [--url URL] [--markitdown PYTHON] [--no-redaction] [--misses]

`questions.json` lists `{"file", "business", "language", "questions": [{"q", "holds"}], "never"}`, or has
`refused` with an error code. A question is answered when one of its first three hits has at most 600
characters and all of its `holds` strings. No fact may have a `never` string. On a stack, the search's
passages are counted too.
"""

import argparse
import json
import subprocess
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.documents import engines
from benchmarks.documents.scoring import holds

MAX_HIT_LENGTH = 600


def answers(texts: Iterable[str], strings: list[str]) -> bool:
    return any(len(text) <= MAX_HIT_LENGTH and holds(text, strings) for text in texts)


def score(case: dict[str, Any], imported: engines.Imported, report: Callable[[str], None]) -> Counter[str]:
    counts: Counter[str] = Counter()
    if imported.refused != case.get("refused"):
        counts["wrong verdicts"] += 1
        report(f"{case['file']}: refused as {imported.refused}, not as {case.get('refused')}")
    for string in case.get("never", []):
        if any(string.casefold() in fact.casefold() for fact in imported.facts):
            counts["never"] += 1
            report(f"{case['file']}: stored {string!r}")
    for question in case.get("questions", []):
        is_held = answers(imported.facts, question["holds"])
        is_answered = is_held and answers(imported.search(question["q"]), question["holds"])
        in_passage = is_answered or any(
            holds(text, question["holds"]) for text in imported.passages(question["q"])
        )
        counts.update(questions=1, held=int(is_held), answered=int(is_answered), in_passage=int(in_passage))
        if not is_answered:
            cause = "not found" if is_held else "in no fact"
            report(f"{case['file']}: {cause}: {question['q']} {question['holds']}")
    return counts


def score_folder(
    folder: Path,
    engine: engines.Engine,
    report: Callable[[str], None],
    convert: Callable[[Path], bytes] = Path.read_bytes,
) -> Counter[str]:
    total: Counter[str] = Counter()
    for case in json.loads((folder / "questions.json").read_text("utf-8")):
        total += score(
            case, engine(convert(folder / case["file"]), case["business"], case["language"]), report
        )
    return total


@cache
def markdown(python: str, path: Path) -> bytes:
    """Converts a file with MarkItDown, which is installed in an environment of its own."""
    return subprocess.run([python, "-m", "markitdown", str(path)], capture_output=True, check=False).stdout


def markdown_lines(python: str, path: Path) -> bytes:
    """Makes a fact of each line of MarkItDown's output, with none of Shoplore's splitting."""
    return json.dumps(
        [line for line in markdown(python, path).decode().splitlines() if line.strip()]
    ).encode()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--url", help="a running stack to import into; without it, all runs in this process")
    parser.add_argument("--markitdown", metavar="PYTHON", help="a Python with markitdown-requirements.txt")
    parser.add_argument("--no-redaction", action="store_true", help="leave redaction out (in process only)")
    parser.add_argument("--misses", action="store_true", help="list each of Shoplore's failures")
    options = parser.parse_args()
    if options.url and options.no_redaction:
        parser.error("a stack always redacts")

    engine = (
        engines.on_stack(options.url) if options.url else engines.in_process(redact=not options.no_redaction)
    )
    converters: dict[str, Callable[[Path], bytes]] = {"Shoplore": Path.read_bytes}
    if options.markitdown:
        converters["MarkItDown, a fact for each line"] = partial(markdown_lines, options.markitdown)
        converters["MarkItDown, then Shoplore's splitter"] = partial(markdown, options.markitdown)

    rows = []
    for folder in options.folders:
        for name, convert in converters.items():
            report = print if options.misses and name == "Shoplore" else lambda _: None
            total = score_folder(folder, engine, report, convert)
            shares = [
                f"{total[key] / max(total['questions'], 1):.0%}" for key in ("answered", "in_passage", "held")
            ]
            shares[1] = shares[1] if options.url else "needs --url"
            rows.append(
                [folder.name, name, total["questions"], *shares, total["never"], total["wrong verdicts"]]
            )
    header = [
        "Set",
        "Reader",
        "Questions",
        "Answered",
        "With passages",
        "In some fact",
        "`never` stored",
        "Wrongly taken or refused",
    ]
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")


if __name__ == "__main__":
    main()
