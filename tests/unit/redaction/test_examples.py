import json
from pathlib import Path

import pytest

from shoplore_fact_memory.text.redaction import Profile, RedactedText, Span, redact_answer
from shoplore_fact_memory.text.redaction.model_input import WordEncoder
from shoplore_fact_memory.text.redaction.tagger import MODEL_FOLDER


def read_cases(name):
    return [json.loads(line) for line in Path(__file__).with_name(name).read_text("utf-8").splitlines()]


@pytest.mark.parametrize("fault", read_cases("reported_faults.jsonl"), ids=lambda fault: fault["fault"])
def test_faults_reported_against_other_redactors(redact, fault):
    assert redact(fault["text"]) == fault["expected"]


@pytest.mark.parametrize("fault", read_cases("known_faults.jsonl"), ids=lambda fault: fault["kind"])
def test_faults_found_in_this_redactor(redact, fault):
    redacted = redact(fault["text"])
    assert [value for value in fault["must_go"] if value in redacted] == []
    assert [value for value in fault["must_stay"] if value not in redacted] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("told jorge to order more cups", "told [person] to order more cups"),
        ("Mrs. Patel's order is on Fridays.", "Mrs. [person]'s order is on Fridays."),
        ("Herr Öztürk holt die Torte ab.", "Herr [person] holt die Torte ab."),
        ("Job at 3/41 Banksia Cres, Dubbo NSW 2830", "Job at [address], Dubbo NSW [address]"),
        ("Lieferung an Lindenweg 14a, 79098 Freiburg", "Lieferung an [address], [address] Freiburg"),
        ("Post goes to PO Box 4471, Denver.", "Post goes to [address], Denver."),
        ("Mobile is 0412 555 019 after 5pm", "Mobile is [phone] after 5pm"),
        ("Orders on +91 98765 43210.", "Orders on [phone]."),
        ("Rückruf unter 030/23125 678", "Rückruf unter [phone]"),
        ("Page +1 312 555 0119 ext. 204 at night", "Page [phone] at night"),
        ("Lines: 020 7946 0123 020 7946 0124", "Lines: [phone] [phone]"),
        ("Mail yuki dot mori at postbox dot com today", "Mail [email] today"),
        ("Rechnungen an info(at)muehle punkt de", "Rechnungen an [email]"),
        ("Rent goes to DE89 3704 0044 0532 0130 00 by the 3rd", "Rent goes to [id] by the 3rd"),
        ("Refund to sort code 20-45-77, account 43918265.", "Refund to sort code [id], account [id]."),
        ("Refund went to the Visa ending in 4242.", "Refund went to the Visa ending in [card]."),
        ("The alarm code is 4471#, then press off.", "The alarm code is [secret], then press off."),
        ("Cakes are iced by Marijke van der Zee.", "Cakes are iced by [person]."),
        ("Ask Priya Shah's assistant, Jean-Luc O'Neill.", "Ask [person]'s assistant, [person]."),
        (
            "Tom was born on 3 May 1999 and starts on 1 June 2027.",
            "[person] was born on [birthdate] and starts on 1 June 2027.",
        ),
        ("Her personal Instagram is @pip.draws.daily", "Her personal Instagram is [handle]"),
        ("La Sra. Ortega vive en Calle Mayor 12, Soria.", "La Sra. [person] vive en [address], Soria."),
        ("Livrer Mme Garnier au 14 rue des Lilas.", "Livrer Mme [person] au [address]."),
        ("A Joana abre a loja ao sábado.", "A [person] abre a loja ao sábado."),
        ("Chiedi a Giulia Ferri per le ferie.", "Chiedi a [person] per le ferie."),
        ("Bezorgen bij Sanne op Kerkstraat 12.", "Bezorgen bij [person] op [address]."),
        ("Night line: 07700 900456 (24 hours)", "Night line: [phone] (24 hours)"),
        ("8840 opens the side gate", "[secret] opens the side gate"),
        ('The wifi password is "open sesame seed".', 'The wifi password is "[secret]".'),
        ("Das WLAN-Passwort lautet Sonne2026!", "Das WLAN-Passwort lautet [secret]"),
        ("Sync uses shpat_example0a1b2c3d4e5f at night", "Sync uses [secret] at night"),
        (
            "Feed: https://shop.example/a?token=ab12cd34&x=1",
            "Feed: https://shop.example/a?token=[secret]&x=1",
        ),
    ],
)
def test_personal_data_is_replaced(redact, text, expected):
    assert redact(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "Retail shelf has Paul Mitchell and Kevin Murphy at 30% margin.",
        "Eggs Benedict is $14 and Earl Grey is $3.50.",
        "Bill the customer within 48 hours.",
        "Order 112-4839201-5573829 and part no. 212-245-7781 are late.",
        "Barcode 4006381333931 is the pen.",
        "Open Tue-Fri 0900-1800, closed 24.12.2026 and 01.01.2027.",
        "Use code SUMMER25 for free shipping.",
        "The password is changed every 90 days.",
        "Customers order at juniper.example/menu.",
        "Brand colours are #F4E1C1 and #112233.",
        "Brezeln kosten 1,20 €, geöffnet Mo-Fr 6-18 Uhr.",
        "The soup is leek.",
        "Pastries: Croissant. Takeaway: £3.20. Eat in: £3.80",
        "Cabins, Not allowed: Vaping",
        "Si cancelan con menos de 24 horas, se cobra la mitad.",
        "Follow us on Instagram at @junipercafe_leeds",
        "We opened on 3 May 1999.",
        "我们每天早上八点开门。",
    ],
)
def test_business_facts_are_untouched(redact, text):
    assert redact(text) == text


def test_the_owner_goes_and_the_business_named_after_her_stays(redact):
    text = "Maria's Bakery opens at 6 and Maria does the first bake."
    assert redact(text, "Maria's Bakery") == "Maria's Bakery opens at 6 and [person] does the first bake."


@pytest.mark.parametrize(
    "spelling", ["Jürgen Weiß & Söhne", "JUERGEN WEISS UND SOEHNE", "jurgen weiss + sohne"]
)
def test_the_business_name_stays_however_it_is_typed(redact, spelling):
    text = f"Ask {spelling} for a quote."
    assert redact(text, "Jürgen Weiß & Söhne") == text


def test_the_business_name_does_not_reach_across_sentences(redact):
    assert redact("Ask Maria. Cakes take a day.", "Maria Cakes") == "Ask [person]. Cakes take a day."


def test_a_kept_phone_number_stays_and_another_goes(redact):
    text = "Shop is 020-7946-0123, night line 020 7946 0999"
    assert redact(text, keep=("020 7946 0123",)) == "Shop is 020-7946-0123, night line [phone]"


def test_a_kept_term_saves_no_part_of_an_email_or_password(redact):
    text = "Login is dana@juniper.example, password Juniper-2026"
    assert redact(text, "Juniper") == "Login is [email], password [secret]"


def test_names_from_the_caller_are_replaced(redact):
    assert redact("Table: likes TABLE seats", names=["Table"]) == "[person]: likes [person] seats"


def test_a_name_that_the_caller_knows_only_part_of_is_one_span(redactor):
    redaction = redactor.redact("Ask Priya Shah first.", Profile("Shop"), names=["Priya"])
    assert redaction.spans == (Span(4, 14, "person"),)


def test_a_name_from_the_caller_leaves_placeholders_alone(redact):
    assert redact("Send it to [email]", names=["Email", ""]) == "Send it to [email]"


def test_the_country_adds_its_phone_numbers(redact):
    assert redact("01.42.68.53.00", country="fr") == "[phone]"


def test_spans_and_counts_describe_the_original(redactor):
    redaction = redactor.redact("a@example.com is Dana Whitlock, or b@example.com", Profile("Shop"))
    assert redaction.spans == (Span(0, 13, "email"), Span(17, 30, "person"), Span(35, 48, "email"))
    assert redaction.counts == {"email": 2, "person": 1}


def test_only_its_own_methods_keep_text_redacted(redact):
    text = redact("Open at six")
    made = RedactedText.joined([text.piece(0, 4), text.around("(", ")")], " ")
    assert (made, type(made)) == ("Open (Open at six)", RedactedText)
    assert type(text + "raw") is str


def test_a_long_run_of_marks_is_not_given_to_the_model():
    words = WordEncoder(MODEL_FOLDER).words("a@" * 10_000 + " Dana")
    assert len(words) < 50
    assert words[-1].start == 20_001


@pytest.mark.parametrize(
    "hours",
    ["Opening hours: Thu 9am to 3pm", "Thu-Sun 9 to 5", "Di, Mi, Do Ruhetag", "Fr, Sa, Mo ab 16:00 Uhr"],
)
def test_a_weekday_before_its_hours_is_no_name(redact, hours):
    assert (redact(hours), redact("Ask Thu about the cakes.")) == (hours, "Ask [person] about the cakes.")


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("An welchen Tagen haben Sie geschlossen?", "Montag", "Montag"),
        ("¿Qué días cierras?", "Domingo.", "Domingo."),
        ("Quelles sont vos périodes chargées ?", "Noël", "Noël"),
        ("Quali sono i giorni di chiusura?", "Sabato e Domenica, Natale", "Sabato e Domenica, Natale"),
        ("Wanneer is het rustig?", "Mei", "Mei"),
        ("Em que dias você fecha?", "Domingo", "Domingo"),
        ("¿Quién abre la tienda?", "Domingo", "[person]"),
        ("¿Cuándo tienes más trabajo?", "Cuando viene Julio Ortega", "Cuando viene [person]"),
    ],
)
def test_a_day_is_no_name_in_the_answer_to_when(redactor, question, answer, expected):
    assert redact_answer(redactor, question, answer, Profile("Shop")).text == expected
