"""A fetched site as a document, and what it states for the Business page."""

import json
from datetime import date

import pytest

from shoplore_common.contracts.business import CAPS
from shoplore_common.site_archive import Part, SiteArchive
from shoplore_fact_memory.text import updates
from shoplore_fact_memory.text.readers import formats
from tests.harness.sites import page

TODAY = date(2027, 3, 1)


def read(pages, *, for_draft=False):
    parts = [
        Part(
            kind if (kind := path[-3:]) in ("css", "pdf") else "html",
            path,
            content.encode(),
            f"mark of {path}",
        )
        for path, content in pages.items()
    ]
    return formats.parse(SiteArchive(parts, [], for_draft).pack(), TODAY)


def stated(body="<p>We bake bread.</p>", head="", **others):
    found = read({"/": page("Juniper", body, head)} | others, for_draft=True).stated
    return {path: text for path, text in found.items() if path != "name"}


def data_of(*things):
    return f'<script type="application/ld+json">{json.dumps(things)}</script>'


def described(**business):
    data = {"@graph": [{"@type": "Person", "telephone": "07700 900123"}, {"@type": "Bakery"} | business]}
    return stated(head=f'<script type="application/ld+json">{json.dumps(data)}</script>')


def test_a_footer_is_kept_once_and_a_price_on_each_of_its_pages():
    def with_footer(name, body):
        return page(
            f"{name} – Juniper", f"<h2>{name}</h2><p>{body}</p><div>Parking is free on Sundays.</div>"
        )

    bodies = {"Lunch": "Soup £5", "Dinner": "Soup £5", "Garden": "It seats ten.", "Jobs": "We need a cook."}
    rows = read({f"/{name}": with_footer(name, body) for name, body in bodies.items()}).rows

    assert [(row.section, row.text) for row in rows if "Parking" in row.text] == [
        ((), "Parking is free on Sundays.")
    ]
    assert [row.section for row in rows if "Soup" in row.text] == [("Lunch",), ("Dinner",)]


def test_a_detail_that_has_only_an_icon_is_named_in_the_sites_language():
    lines = ["Wir backen das Brot für die ganze Stadt.", "📍 Hauptstraße 3, 59320 Neustadt", "02524 496 000"]
    lines += ["hallo@juniper.example", "Fax: 02524 496 001", "Seit 1998"]
    rows = read({"/": page("Juniper", "".join(f"<p>{line}</p>" for line in lines))}).rows
    labels = ["", "Adresse: ", "Telefon: ", "E-Mail: ", "", ""]
    assert [row.text for row in rows] == [label + line for label, line in zip(labels, lines, strict=True)]


def test_a_damaged_pdf_is_listed_and_costs_nothing_else():
    contents = read({"/": page("Juniper", "<p>We bake bread.</p>"), "/menu.pdf": "%PDF-1.7 cut off"})
    assert [row.text for row in contents.rows] == ["We bake bread."]
    assert [(skip.place_name, "damaged" in skip.reason) for skip in contents.skipped] == [("/menu.pdf", True)]
    assert contents.missed_pages == ["mark of /menu.pdf"]


def test_a_page_that_a_script_fills_is_named():
    menu = page("Menu", '<p>Filter by vegan dishes</p><div id="menu"></div><script src="menu.js"></script>')
    [skip] = read({"/": page("Juniper", "<p>We bake bread.</p>"), "/menu": menu}).skipped
    assert (skip.place_name, "print the page" in skip.reason) == ("/menu", True)


def test_policies_are_what_stands_under_such_a_heading():
    body = "<h2>Deep conditioning</h2><p>Book now.</p><h2>Cancellations</h2><p>Give us a day's notice.</p>"
    assert stated(body) == {"policies": "Cancellations: Give us a day's notice."}


def test_what_a_site_does_not_state_is_not_drafted():
    body = "<h2>Classes</h2><p>Monday 18:00-19:00</p><p>Founded in 1998 by 2 Friends. Order 20270301123.</p>"
    privacy = page("Privacy", "<p>Our host: 1 Cloud Street, Leeds LS1 4AB. Tel: 0113 496 0999</p>")
    assert stated(body, **{"/privacy.html": privacy}) == {}


def test_schema_org_hours_with_closed_days_and_special_ones():
    found = described(
        telephone="0113 496 0000",
        address={"streetAddress": "12 Elm Street", "addressLocality": "Leeds", "postalCode": "LS1 4AB"},
        openingHoursSpecification=[
            {"dayOfWeek": "https://schema.org/Monday", "opens": "00:00", "closes": "00:00"},
            {"dayOfWeek": ["Tuesday", "Wednesday", "Thursday"], "opens": "08:00:00", "closes": "16:00:00"},
            {"dayOfWeek": "Saturday", "opens": "9:00", "closes": "12:00"},
            {"dayOfWeek": "Saturday", "opens": "14:00", "closes": "17:00"},
        ],
        specialOpeningHoursSpecification=[
            {"dayOfWeek": "Thursday", "opens": "08:00", "closes": "20:00"},
            {"validFrom": "2027-03-26", "validThrough": "2027-03-26", "opens": "00:00", "closes": "00:00"},
            {"validFrom": "2026-12-24", "validThrough": "2026-12-24", "opens": "08:00", "closes": "12:00"},
        ],
    )
    assert found.pop("place.hours").split("\n") == [
        "Monday: closed",
        "Tuesday–Wednesday: 08:00–16:00",
        "Thursday: 08:00–20:00",
        "Saturday: 09:00–12:00, 14:00–17:00",
        "Mar 26, 2027: closed",
    ]
    assert found == {"place.address": "12 Elm Street, Leeds, LS1 4AB", "place.contact": "0113 496 0000"}


def test_schema_org_hours_as_one_text():
    hours = described(openingHours=["Mo,We-Fr 09:00-17:00", "Su 00:00-00:00"])["place.hours"]
    assert hours == "Monday: 09:00–17:00\nWednesday–Friday: 09:00–17:00\nSunday: closed"


def test_the_hours_that_visitors_see_win_over_outdated_data():
    data = '<script type="application/ld+json">{"openingHours": "Mo-Fr 09:00-17:00"}</script>'
    assert stated("<p>Open Mon-Fri 9am to 5pm</p>", data)["place.hours"] == "Monday–Friday: 09:00–17:00"
    assert stated("<p>Open Mon-Fri 9am to 6pm</p>", data)["place.hours"] == "Open Mon-Fri 9am to 6pm"


@pytest.mark.parametrize(
    ("body", "hours"),
    [
        (
            "<h3>Happy hour</h3><p>Daily 5pm-7pm</p><p>Half price on all of our cocktails and beers.</p>"
            "<h3>Hours</h3><table><tr><td>Mon - Fri<td>8am - 4pm<tr><td>Sunday<td>Closed</table>",
            "Mon - Fri: 8am - 4pm\nSunday: Closed",
        ),
        (
            "<h3>Öffnungszeiten</h3>"
            "<p>Di - Sa:<br>11:30 - 14:00 Uhr<br>17:30 - 23:00 Uhr<br>Montag Ruhetag</p>",
            "Di - Sa: 11:30 - 14:00 Uhr, 17:30 - 23:00 Uhr\nMontag Ruhetag",
        ),
        (
            "<p>Mo - So: 17 - 23 Uhr<br>sowie Sonn- und Feiertage: 12 - 14 Uhr</p>",
            "Mo - So: 17 - 23 Uhr\nsowie Sonn- und Feiertage: 12 - 14 Uhr",
        ),
        (
            '<p>Open Monday to Saturday, 8:00 to 16:00. Dogs are welcome here.</p><a href="menu">Menu</a>',
            "Open Monday to Saturday, 8:00 to 16:00.",
        ),
        (
            "<h3>Hours</h3><p>Tue - Sun<br>17:00 - 23:00</p><p>+</p><p>Sat & Sun<br>9:00 - 14:00</p>",
            "Tue - Sun: 17:00 - 23:00\nSat & Sun: 9:00 - 14:00",
        ),
        (
            "<h3>Hours</h3><p>Mon-Fri 10 to 22 (kitchen until 21)<br>Sat 10 to 16<br>Kitchen until 15:00<br>"
            "Sunday closed</p>",
            "Mon-Fri 10 to 22 (kitchen until 21)\nSat 10 to 16\nSunday closed",
        ),
        (
            "<h3>Horario</h3><p>Lunes a viernes 7:00 – 13:00</p><h4>Tardes</h4><p>Viernes 16:00 – 21:00</p>",
            "Lunes a viernes 7:00 – 13:00\nViernes 16:00 – 21:00",
        ),
        ("<p>Ouvert du <b>mardi au samedi</b> de 11h à 22h</p>", "Ouvert du mardi au samedi de 11h à 22h"),
    ],
)
def test_hours_in_the_pages_own_words(body, hours):
    assert stated(body)["place.hours"] == hours


@pytest.mark.parametrize(
    "address",
    [
        "12 Elm Road<br>Leeds<br>LS1 4AB",
        "Am Markt 3<br>59320 Neustadt",
        "7 rue des Ormes, 83190 Ollioules",
        "Calle Mayor, 12<br>46134 Foios",
        "7 rue des Ormes<br>42000 - Saint Etienne",
        "12 Elm Road<br>Bend, Oregon",
        "Rue du Vieux Chêne, 21<br>4000 Liège",
        "250 East 4500 South<br>Murray, UT 84107",
        "Kerkstraat 7<br>2000 Antwerpen",
        "Via Roma 3<br>Firenze (FI)",
    ],
)
def test_the_address_and_contact_in_the_pages_own_words(address):
    contact = 'Fax: 0113 496 0001<br>Tel: 0113 496 0000<br><a href="mailto:hello@juniper.example">Write</a>'
    found = stated(f"<footer><p>{address}<br>{contact}</p></footer>")
    assert found["place.address"] == address.replace("<br>", ", ")
    assert found["place.contact"] == "0113 496 0000\nhello@juniper.example"


def test_colours_and_fonts_are_the_sites_own():
    sheets = {
        "/bootstrap.min.css": "a { color: #0d6efd; font-family: Helvetica }",
        "/site.css": """:root { --accent: rgb(200, 80, 0); --text: "Source Sans 3", sans-serif }
            body { color: #333; font-family: var(--text) } h1, h2 { font-family: Lora, serif }
            .icon { font-family: FontAwesome }""",
    }
    found = stated(head='<meta name="theme-color" content="#2F5D50">', **sheets)
    assert (found["brand.colors"], found["brand.fonts"]) == ("#2f5d50, #c85000", "Source Sans 3, Lora")


OLD_DATA = {
    "name": "Juniper",
    "telephone": "0113 496 0111",
    "email": "old@juniper.example",
    "address": {"streetAddress": "3 Mill Lane", "addressLocality": "York", "postalCode": "YO1 7HH"},
    "openingHours": "Mo-Sa 09:00-17:00",
}


@pytest.mark.parametrize("hours", ["Open Tue-Sat 9am to 5pm", "Mon: Closed\nTue-Sat: 9am to 5pm"])
def test_the_details_that_visitors_see_win_over_outdated_data(hours):
    body = (
        f"<p>{hours.replace(chr(10), '<br>')}</p><a href='map'><b>12 Elm Road, Leeds LS1 4AB</b></a> "
        "<a href='tel:01134960222'>Tel: 0113 496 0000</a> <a>Email us<span>hello@juniper.example</span></a>"
        "<p>Web design by Pixel, hi@pixel.example</p>"
    )
    assert stated(body, data_of(OLD_DATA)) == {
        "place.hours": hours,
        "place.address": "12 Elm Road, Leeds LS1 4AB",
        "place.contact": "0113 496 0000\nhello@juniper.example",
    }


def test_a_templates_sample_data_is_not_drafted():
    assert stated(head=data_of(OLD_DATA | {"name": "Bistro Theme Demo"})) == {}
    unfilled = {"telephone": "+1 123-456-7890", "email": "info@yourdomain.com", "address": "Your Street 1"}
    assert stated(head=data_of(unfilled)) == {}


def test_a_closed_day_that_the_data_leaves_out_is_taken_from_the_page():
    found = stated("<p>Open Mon-Sat 9am to 5pm<br>Sunday closed</p>", data_of(OLD_DATA))
    assert found["place.hours"] == "Monday–Saturday: 09:00–17:00\nSunday closed"


LEEDS = ("12 Elm Road<br>Leeds LS1 4AB", "Mon-Fri 8am to 4pm", "Tel: 0113 496 0000")
YORK = ("3 Mill Lane<br>York YO1 7HH", "Tue-Sun 9am to 5pm", "Tel: 01904 496 000")


def card(name, details):
    return f"<h3>{name}</h3>" + "".join(f"<p>{each}</p>" for each in details)


@pytest.mark.parametrize(
    "pages",
    [
        {"body": card("Leeds", LEEDS) + card("York", YORK)},
        {"body": card("Leeds", LEEDS[::-1]) + card("York", YORK[::-1])},
        {"body": "".join(f"<p>{each}</p>" for each in LEEDS + YORK)},
        {"/leeds": page("Leeds", card("Leeds", LEEDS)), "/york": page("York", card("York", YORK))},
    ],
    ids=["cards", "address last", "no headings", "a page each"],
)
def test_each_branch_has_its_own_details(pages):
    assert stated(**pages) == {
        "place.hours": "12 Elm Road: Mon-Fri 8am to 4pm\n3 Mill Lane: Tue-Sun 9am to 5pm",
        "place.address": "12 Elm Road, Leeds LS1 4AB\n3 Mill Lane, York YO1 7HH",
        "place.contact": "12 Elm Road: 0113 496 0000\n3 Mill Lane: 01904 496 000",
    }


def test_branches_in_schema_org_data():
    leeds = {"address": "12 Elm Road, Leeds", "openingHours": "Mo-Fr 08:00-16:00"}
    found = stated(head=data_of({"name": "Juniper", "department": [leeds, OLD_DATA]}))
    assert found["place.address"] == "12 Elm Road, Leeds\n3 Mill Lane, York, YO1 7HH"
    assert found["place.hours"].split("\n")[1] == "3 Mill Lane: Monday–Saturday: 09:00–17:00"


@pytest.mark.parametrize(
    "other", ["Registered office: 3 Mill Lane, York YO1 7HH", "Find us at 12 Elm Rd, Leeds, LS1 4AB"]
)
def test_another_address_is_not_always_a_branch(other):
    found = stated(card("Visit", LEEDS) + f"<p>{other}</p><p>{LEEDS[2]}</p>")
    assert (found["place.address"], found["place.hours"]) == ("12 Elm Road, Leeds LS1 4AB", LEEDS[1])


@pytest.mark.parametrize(
    ("titles", "name"),
    [
        (["Home | Fig Bakery"], "Fig Bakery"),
        (["Bread in Leeds – Fig", "Menu – Fig"], "Fig"),
        (["Home"], None),
    ],
)
def test_the_businesss_name(titles, name):
    pages = {f"/{number}": page(title, "<p>We bake bread.</p>") for number, title in enumerate(titles)}
    assert read(pages, for_draft=True).stated.get("name") == name


@pytest.mark.parametrize(
    ("rows", "is_offer"),
    [
        (["Cortado 4.75", "Latte: 5,25. With oat milk"], True),
        (["Ramen: 290", "Gyoza: 150", "Katsu: 350", "Miso: 90", "Tea: 45"], True),
        (["Yoga 9.30", "Pilates 18.00"], False),
        (["Years: 12", "Happy clients: 300", "Founded: 1998"], False),
    ],
)
def test_prices_without_a_currency_are_the_offer(rows, is_offer):
    assert updates.draft(rows, "en", CAPS).get("offer") == ("\n".join(rows) if is_offer else None)


def test_two_branches_may_share_their_number_and_postcode():
    streets = ["Rue des Ormes 7", "Rue des Moulins 7"]
    body = "".join(
        f"<p>{street}<br>2000 Neuchâtel<br>Tél : 032 555 46 6{n}</p>" for n, street in enumerate(streets)
    )
    assert stated(body)["place.address"] == "\n".join(f"{street}, 2000 Neuchâtel" for street in streets)


def test_words_that_only_a_style_sheet_parts_are_not_glued():
    found = stated("<p><strong>12 Elm Road</strong>Leeds LS1 4AB</p>")
    assert found["place.address"] == "12 Elm Road Leeds LS1 4AB"
