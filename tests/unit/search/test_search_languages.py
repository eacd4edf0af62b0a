import subprocess
import sys

import pytest

from shoplore_fact_memory.text.languages import LANGUAGES
from shoplore_fact_memory.text.search import same_subject

# For each language: facts about dogs, parking, a price and a length of time, and a question for each.
BUSINESSES = {
    "de": (
        ["Hunde sind willkommen.", "Stellplätze gibt es im Hof.", "Massage 45 €", "Massage 30 Minuten"],
        [
            "darf mein Haustier mit",
            "wo kann ich parken",
            "was kostet eine Massage",
            "wie lange geht die Massage",
        ],
    ),
    "es": (
        ["Se admiten perros.", "Hay aparcamiento en el patio.", "Masaje 45 €", "Masaje 30 minutos"],
        [
            "puedo ir con mi mascota",
            "dónde estaciono",
            "cuánto cuesta el masaje",
            "cuánto tiempo es el masaje",
        ],
    ),
    "fr": (
        ["Les chiens sont admis.", "Stationnement dans la cour.", "Massage 45 €", "Massage 30 minutes"],
        ["et l'animal", "où se garer", "combien coûte le massage", "combien de temps pour un massage"],
    ),
    "it": (
        ["I cani sono ammessi.", "Posteggio nel cortile.", "Massaggio 45 €", "Massaggio 30 minuti"],
        ["e l'animale", "dove parcheggio", "quanto costa il massaggio", "quanto tempo per il massaggio"],
    ),
    "nl": (
        ["Honden zijn welkom.", "De parkeergarage is achter.", "Massage € 45", "Massage 30 minuten"],
        ["mag mijn huisdier mee", "waar kan ik parkeren", "wat kost een massage", "hoe lang is een massage"],
    ),
    "pt": (
        ["Aceitamos cães.", "Há estacionamento no pátio.", "Massagem 45 €", "Massagem 30 minutos"],
        [
            "posso levar o meu animal",
            "onde estaciono",
            "quanto custa a massagem",
            "quanto tempo é a massagem",
        ],
    ),
}
IN_ENGLISH = ["can I bring my pet", "where can I park", "how much is a massage", "how long is a massage"]


def test_every_language_is_covered():
    assert {*BUSINESSES, "en"} == set(LANGUAGES)


@pytest.mark.parametrize("language", BUSINESSES)
def test_questions_are_answered_in_the_language_and_in_english(index_of, language):
    facts, questions = BUSINESSES[language]
    index = index_of(*facts, language=language)
    for asked in questions, IN_ENGLISH:
        hits = [index.search(question)[0] for question in asked]
        assert [hit.key for hit in hits] == [1, 2, 3, 4]
        assert all(hit.matched and all(word in facts[hit.key - 1] for word in hit.matched) for hit in hits)


@pytest.mark.parametrize("language", LANGUAGES)
def test_english_facts_are_found_in_every_business(index_of, language):
    index = index_of("Tickets are refundable.", "Our logo is a heron.", language=language)
    assert index.search("can I get my money back")[0].key == 1


@pytest.mark.parametrize(
    ("language", "word", "english", "other"),
    [
        ("es", "lunes", "Monday", "viernes"),
        ("fr", "ouvert", "open", "fermé"),
        ("de", "Juni", "June", "Juli"),
        ("it", "rosso", "red", "blu"),
        ("pt", "três", "three", "quatro"),
        ("nl", "goedkoop", "cheap", "prijzig"),
    ],
)
def test_a_word_finds_its_translation_and_not_its_rival(index_of, language, word, english, other):
    index = index_of(word, other, language=language)
    assert [hit.key for hit in index.search(word)] == [hit.key for hit in index.search(english)] == [1]


def test_a_compound_is_found_by_its_parts_in_either_language(index_of):
    index = index_of(
        "Kinderhaarschnitt 15 €", "Herrenhaarschnitt 24 €", "Kinderwagen parken hier", language="de"
    )
    assert index.search("Haarschnitt für Kinder")[0].key == index.search("haircut for a child")[0].key == 1


def test_an_english_business_indexes_german_stop_words(index_of):
    assert [hit.key for hit in index_of("The hat is in the bin.", language="en").search("bin")] == [1]


@pytest.mark.parametrize(
    ("query", "fact", "word"),
    [
        ("Hunde", "Ein Hund darf mit.", "Hund"),
        ("Groesse", "Jede Größe ist da.", "Größe"),
        ("Schnitt", "Haarschnitte macht die Meisterin.", "Haarschnitte"),
        ("Geburtstagstorte", "Jede Torte ist frisch.", "Torte"),
        ("stornieren", "Eine Absage ist möglich.", "Absage"),
    ],
)
def test_german_forms_and_related_words_are_found(index_of, query, fact, word):
    best = index_of(fact, "Die Tür klemmt.", language="de").search(query)[0]
    assert (best.key, best.matched) == (1, (word,))


@pytest.mark.parametrize("language", [None, "../xx"])
def test_no_language_or_an_unknown_one_is_english(index_of, language):
    facts = "The hat is in the bin.", "Tickets are refundable."
    for query in "hat", "money back":
        assert (
            index_of(*facts, language=language).search(query)
            == index_of(*facts, language="en").search(query)
            != []
        )


def test_a_table_loads_only_when_its_language_is_used():
    script = """
import sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
from shoplore_fact_memory.text.search import Index
Index(), Index("es")
print(*(path.split("/")[-2] for path in opened if path.endswith(".tsv.gz")))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["es"]


PAGE = ["Rye £6", "Sourdough loaf £7.50", "Saturday: 9 to 4", "Dogs are welcome", "We deliver within 5 miles"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Sourdough is £7.90 now.", [1]),
        ("We close at 5 on Saturdays.", [2]),
        ("No dogs any more.", [3]),
        ("The alarm is tested every 5 weeks.", []),
        ("", []),
    ],
)
def test_same_subject_gives_only_the_lines_about_it(text, lines):
    assert same_subject(text, PAGE) == same_subject(text, PAGE, "en") == lines


def test_same_subject_knows_the_business_s_language():
    assert same_subject(
        "El aparcamiento cuesta 2 €.", ["Abrimos a las 9", "Estacionamiento gratis"], "es"
    ) == [1]
