"""Sends all of one business's files to a stack, and asks its questions as an assistant would.

    python -m benchmarks.documents.business FOLDER [--contact "NAME:ROLE[:OTHER NAME]"]... [--misses] [--cpu]

The folder's `questions.json` is `{"business", "language", "questions": [{"q", "holds"}]}`. A question is
answered when one call of `search_facts`, with the question as it stands, holds all of its `holds` strings.
"""

import argparse
import json
from pathlib import Path

from benchmarks.documents.scoring import holds
from benchmarks.speed import meter
from tests.harness import callers, facts
from tests.harness.connecting import use
from tests.harness.stack import Stack, wait_until

_SEARCHES = 1100


def send(owner: callers.Caller, file: Path) -> str:
    """Sends and approves a file. Gives how that ended."""
    response = owner.send("POST", "/api/imports", data=file.read_bytes(), params={"filename": file.name})
    if not response.ok:
        return response.json()["error"]["code"]
    path = f"/api/imports/{response.json()['id']}"
    status = wait_until(lambda: (now := owner.get(path)["status"]) != "reading" and now, "the import", 600)
    return owner.post(f"{path}/approve")["status"] if status == "pending" else status


def passage_cost(stack: Stack, owner: callers.Caller, questions: list[str]) -> float:
    """A search's CPU, against the same search of the same facts in no document."""
    loose = owner.new_business(facts=True)
    facts.add_all(loose, facts.texts(owner))
    bodies = [{"query": questions[number % len(questions)]} for number in range(_SEARCHES)]
    url, costs = f"{stack.url}/api/facts/search", {owner: 0.0, loose: 0.0}
    for business in [*costs] * 3:
        costs[business] += meter.measure([stack.process.pid], url, business.key(facts=True).token, bodies).cpu
    return costs[owner] / costs[loose]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--contact", action="append", default=[], metavar="NAME:ROLE")
    parser.add_argument(
        "--misses", action="store_true", help="list the unanswered questions, and the context"
    )
    parser.add_argument("--cpu", action="store_true", help="also measure what passages cost")
    options = parser.parse_args()
    case = json.loads((options.folder / "questions.json").read_text("utf-8"))

    with Stack({"RATE_LIMIT": 600_000}) as stack:
        owner = callers.sign_up(stack.url).new_business(
            case["business"], facts=True, language=case["language"]
        )
        for contact in options.contact:
            name, role, *other_names = contact.split(":")
            facts.contact(owner, name, role, otherNames=other_names)
        for file in sorted(options.folder.glob("*.*")):
            if file.name != "questions.json" and (outcome := send(owner, file)) != "approved":
                print(f"{file.name}: {outcome}")

        assistant, answered = owner.key(facts=True), 0
        for question in case["questions"]:
            found = use(assistant, "search_facts", query=question["q"])
            is_answered = holds(
                " ".join(each["text"] for each in found["facts"] + found["passages"]), question["holds"]
            )
            answered += is_answered
            if options.misses and not is_answered:
                print("Missed:", question["q"], question["holds"])
        context = use(assistant, "get_context")
        held = sum(holds(context["text"], question["holds"]) for question in case["questions"])
        if options.misses:
            print(context["text"])
        print(f"One search holds all that is needed for {answered} of {len(case['questions'])} questions.")
        print(f"The default context holds it for {held}. It is complete: {context['complete']}.")
        if options.cpu:
            ratio = passage_cost(stack, owner, [question["q"] for question in case["questions"]])
            print(f"With passages, a search takes {ratio:.2f} times the CPU.")


if __name__ == "__main__":
    main()
