"""`shoplore import`, as a nightly job would run it."""

import json

import pytest

from tests.harness.facts import approve, texts
from tests.harness.stack import environment, shoplore

PRICES = "Item,Price\nCroissant,£3.20\nSourdough loaf,£4.50\nCardamom bun,£3.00\n"


@pytest.fixture
def owner(person):
    return person.new_business(facts=True)


@pytest.fixture
def send(ai):
    return lambda *words: shoplore("import", *words, "--url", ai.url, env=environment({"TOKEN": ai.token}))


@pytest.fixture
def prices(tmp_path):
    (tmp_path / "prices.csv").write_text(PRICES)
    return tmp_path / "prices.csv"


def documents(owner):
    return sorted(each["name"] for each in owner.every("/api/documents", "documents"))


def waiting(owner):
    return [each for each in owner.every("/api/imports", "imports") if each["status"] == "pending"]


def test_a_document_follows_its_file(owner, send, prices):
    first = send(prices, "--document", "Price list")
    assert first.returncode == 0, first.stderr
    assert "Price list: 3 new, 0 changed, 0 removed" in first.stdout
    assert first.stdout.endswith(f"{owner.url}/w/{owner.workspace}/documents\n")
    assert texts(owner) == []
    approve(owner, *waiting(owner))

    same = send(prices, "--document", "price  LIST")
    assert (same.returncode, "no change" in same.stdout, "/documents" in same.stdout) == (0, True, False)
    assert waiting(owner) == []

    prices.write_text(PRICES.replace("£3.20", "£3.40").replace("Cardamom bun,£3.00\n", ""))
    assert "0 new, 1 changed, 1 removed" in send(prices, "--document", "Price list").stdout
    assert documents(owner) == ["Price list"]


def test_each_file_is_its_own_document_and_a_refused_one_stops_no_other(owner, send, prices, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7\n\x00\xff cut off")
    (tmp_path / "House [rules].md").write_text("# Dogs\nDogs are welcome in the courtyard.\n")

    result = send(prices, tmp_path / "scan.pdf", tmp_path / "House [rules].md")

    assert result.returncode == 1
    assert result.stderr.startswith(f"{tmp_path / 'scan.pdf'} was not imported. ")
    assert {"House [rules]", "Prices"} <= set(documents(owner))
    assert len(waiting(owner)) == 2


def test_a_name_that_is_redacted_still_finds_its_document(owner, send, prices):
    for _ in range(2):
        assert send(prices, "--document", "Prices from maria@example.com").returncode == 0
        approve(owner, *waiting(owner))
        prices.write_text(PRICES.replace("£3.20", "£3.40"))

    assert documents(owner) == ["Prices from [email]"]


def test_names_that_redact_alike_are_two_documents(owner, send, prices, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Dogs are welcome in the courtyard.")
    send(prices, "--document", "From ann@example.com")
    approve(owner, *waiting(owner))

    assert "1 new, 0 changed, 0 removed" in send(notes, "--document", "From bo@example.com").stdout
    assert documents(owner) == ["From [email]", "From [email] (2)"]


def test_next_months_file_finds_its_document_by_its_rows(owner, send, tmp_path):
    for month, price in (("January", "£3.20"), ("February", "£3.40")):
        (file := tmp_path / f"Prices {month}.csv").write_text(PRICES.replace("£3.20", price))
        result = send(file)
        approve(owner, *waiting(owner))

    assert "0 new, 1 changed, 0 removed" in result.stdout
    assert (len(documents(owner)), len(texts(owner))) == (1, 3)


def test_wrong_arguments_send_nothing(owner, send, prices, tmp_path):
    (twin := tmp_path / "Prices.txt").write_text("Bread costs £2.")

    assert "is not a file" in send(prices, tmp_path / "missing.csv").stderr
    assert "leave out --document" in send(prices, twin, "--document", "Prices").stderr
    assert "each with its own --document" in send(prices, twin).stderr
    assert documents(owner) == []


def test_a_wrong_key_or_address_is_named(owner, prices):
    def said(*options):
        result = shoplore("import", prices, *options)
        assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
        return result.stderr

    assert "Set SHOPLORE_TOKEN" in said("--url", owner.url)
    assert "Give --url" in said("--url", "nonsense", "--key", "a-key")
    for key in ("not-a-key", owner.key(facts=False).token, owner.key("read", facts=True).token):
        assert "a full API key that may use facts" in said("--url", f"{owner.url}/mcp", "--key", key)


def test_no_control_character_of_a_file_or_its_name_reaches_the_terminal(send, tmp_path):
    clear, retitle = "\x1b[2J", "\x1b]0;Hello\x07\x9b1m"
    notes, empty = tmp_path / f"notes{clear}.json", tmp_path / f"empty{clear}.txt"
    notes.write_text(json.dumps({"facts": ["We open at nine."], "notes": [f"Partial {retitle} list."]}))
    empty.touch()

    results = [send(notes, empty), send(tmp_path / f"missing{clear}.txt")]

    printed = "".join(result.stdout + result.stderr for result in results)
    assert all(words in printed for words in ("Partial", "was not imported", "is not a file")), printed
    assert printed.replace("\n", "").isprintable()
