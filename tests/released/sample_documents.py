"""The sample business's documents, and all that an owner does to them from one edition to the next."""

import io

import docx
import openpyxl

from tests.harness.facts import approve, contact, correct, document, erase, saying, withdraw

RATES = b"""\
# Pay

## Bakers
- The night rate is 15.40 an hour.
- Bank holidays are paid double.

## Counter
- The day rate is 12.60 an hour.
"""


def price_list(croissant, rye):
    """A workbook of three sheets. `rye` is None in an edition that has no such loaf."""
    sheets = {
        "Counter": [
            ["Item", "Takeaway", "Eat in"],
            ["PASTRIES"],
            ["Croissant", croissant, "£3.80"],
            ["Cinnamon knot", "£3.90", "£4.50"],
            ["Apricot slice", "£3.40", "£4.00"],
            ["Staff pastry", "£1.00", "£1.10"],
            ["LOAVES"],
            ["Seeded tin", "£4.10", "£4.70"],
            ["Walnut cob", "£4.80", "£5.40"],
            ["Liquorice plait", "£5.20", "£5.80"],
            *([["Dark rye", rye, "£5.60"]] if rye else []),
        ],
        "Wholesale": [["Item", "Per dozen"], ["Burger roll", "£7.20"], ["Focaccia square", "£14.40"]],
        "Costs": [["Ingredient", "Cost per kilo"], ["Strong flour", "£0.92"], ["Cultured butter", "£8.35"]],
    }
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return _saved(book)


def handbook(notice):
    word = docx.Document()
    for level, heading, *paragraphs in [
        (1, "Opening"),
        (2, "Ovens", "Light the deck oven at 4:30.", "Aisha Khan signs the temperature sheet."),
        (2, "Till", "The float is £150.", "The safe is emptied on Thursdays."),
        (1, "Time off", f"Ask for holidays {notice} weeks ahead.", "Swap shifts on the wall planner."),
    ]:
        word.add_heading(heading, level)
        for text in paragraphs:
            word.add_paragraph(text)
    return _saved(word)


def fill(owner, key):
    """Gives the ids of the documents, and of the edition that is left waiting."""
    contact(owner, "Aisha Khan", "head baker", otherNames=["Aisha"], phone="07700 900456")
    contact(owner, "Tom Whitlock", "accountant", email="tom@example.com", visibility="owners")
    contact(owner, "Hillside Mill", "flour supplier", visibility="public")
    owner.add("Tom Whitlock files the VAT return each quarter.")

    prices = document(owner, "Price list", visibility="public")
    approve(owner, owner.upload(price_list("£3.00", rye="£5.00"), prices))
    for words, visibility in [("Staff pastry", "team"), ("Strong flour", "owners"), ("Cultured", "owners")]:
        owner.patch(f"/api/facts/{saying(owner, words)['id']}", {"visibility": visibility})
    correct(owner, saying(owner, "Cinnamon knot"), "Cinnamon knot, weekends only: £3.90")
    withdraw(owner, saying(owner, "Apricot slice"), reason="Out of season.")
    erase(owner, saying(owner, "Liquorice plait"))
    approve(owner, owner.upload(price_list("£3.20", rye=None), prices))
    waiting = key.upload(price_list("£3.30", rye=None), prices)

    staff = document(owner, "Staff handbook")
    first = owner.upload(handbook("two"), staff)
    rows = owner.every(f"/api/imports/{first['id']}/rows", "rows")
    [planner], [oven] = ([row["id"] for row in rows if words in row["text"]] for words in ("planner", "4:30"))
    approve(owner, first, skip=[planner], edits={oven: "Light the deck oven at 4:15."})
    owner.patch(f"/api/facts/{saying(owner, 'The safe')['id']}", {"visibility": "owners"})
    approve(owner, owner.upload(handbook("three"), staff))
    undoable = owner.upload(handbook("four"), staff)
    approve(owner, undoable)

    rates = document(owner, "Pay rates", visibility="owners")
    approve(owner, owner.upload(RATES, rates))
    deleted = document(owner, "Christmas menu")
    approve(owner, owner.upload(b"Mince pies cost 2.10 each.", deleted))
    owner.delete(f"/api/documents/{deleted['id']}")
    return {
        "prices": prices["id"],
        "handbook": staff["id"],
        "waitingEdition": waiting["id"],
        "undoableEdition": undoable["id"],
    }


def _saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
