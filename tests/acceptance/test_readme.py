import os
import re
import shlex
import subprocess
from pathlib import Path

from tests.harness.connecting import use
from tests.harness.facts import approve

README = Path(__file__).parents[2] / "README.md"
QUICKSTART = README.with_name("docs") / "quickstart.md"


def test_the_readmes_picture_gives_its_answer(stack, person, monkeypatch):
    [(command, printed)] = re.findall(r"\$ shoplore (.*?)\n(.*?)```", README.read_text(), re.DOTALL)
    question, answer = re.findall(r"^> (.+)", README.read_text(), re.MULTILINE)
    owner = person.new_business(facts=True)
    key = owner.key(facts=True)
    monkeypatch.chdir(README.parent)

    ran = stack.run(*shlex.split(command), "--url", stack.url, "--key", key.token)
    approve(owner, owner.get("/api/imports")["imports"][0])

    assert ran.stdout.startswith(printed), ran.stdout + ran.stderr
    assert use(key, "search_facts", query=question)["facts"][0]["text"] == answer


def test_the_walk_in_the_quickstart_prints_what_its_comments_say(start_stack):
    stack = start_stack(SIGNUP="invite")
    [invite] = re.findall(r"/invite/(\S+)", stack.output())
    [walk] = re.findall(r"```bash\n(.*?)```", QUICKSTART.read_text(), re.DOTALL)

    ran = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", walk],
        env=os.environ | {"URL": stack.url, "INVITE": invite},
        capture_output=True,
        text=True,
        timeout=120,
    )

    assert ran.returncode == 0, ran.stderr
    promised = re.findall(r"  # (.+)", walk)
    assert len(promised) == 6
    assert re.search(".*".join(map(re.escape, promised)), ran.stdout, re.DOTALL), ran.stdout
    assert "priya" not in ran.stdout.lower()


def test_every_link_in_the_manual_leads_to_a_file_and_its_heading():
    pages = [README, *README.with_name("docs").glob("*.md")]
    links = [
        (page.parent / path if path else page, anchor)
        for page in pages
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert links
    assert [file for file, _ in links if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in links if anchor and anchor not in anchors_in(file)] == []


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
