import os
import re
import subprocess
from pathlib import Path

README = Path(__file__).parents[2] / "README.md"


def test_the_walk_in_the_readme_prints_what_its_comments_say(start_stack):
    stack = start_stack(SIGNUP="invite")
    [invite] = re.findall(r"/invite/(\S+)", stack.output())
    [walk] = re.findall(r"```bash\n(.*?)```", README.read_text(), re.DOTALL)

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


def test_every_link_in_the_manual_leads_to_a_file():
    pages = [README, *README.with_name("docs").glob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
