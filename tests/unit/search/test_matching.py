import pytest

OTHERS = ["Ladders are kept in the shed.", "Our logo is a heron.", "Our kettle leaks."]


@pytest.mark.parametrize(
    ("query", "fact", "matched"),
    [
        ("DELIVERING", "Tiles are Delivered by van.", ("Delivered",)),
        ("child", "Children climb for free.", ("Children",)),
        ("women", "A woman’s suit takes a week.", ("woman’s",)),
        ("creme brulee", "Crème brûlée is on the menu.", ("Crème", "brûlée")),
        ("café", "The cafe\u0301 is upstairs.", ("cafe\u0301",)),
        ("ｗｉｆｉ", "There is wifi.", ("wifi",)),
        ("wifi", "There is Wi-Fi.", ("Wi", "Fi")),
        ("dry cleaner", "Use the drycleaner next door.", ("drycleaner",)),
        ("kera", "Keratin lasts well.", ("Keratin",)),
        ("balyage", "Balayage needs a test.", ("Balayage",)),
        ("valayage", "Balayage needs a test.", ("Balayage",)),
        ("whelchiar", "A wheelchair fits.", ("wheelchair",)),
        ("b12", "We stock B12.", ("B12",)),
        ("9 am", "Doors unlock at 9am.", ("9am",)),
        ("停车", "门口可以免费停车。", ("停车",)),
        ("ｶﾞｲﾄﾞ", "ガイドがいます。", ("ガイ", "イド")),
        ("주차", "주차는 무료입니다.", ("주차",)),
        ("доставка", "Доставка по городу.", ("Доставка",)),
        ("किराया", "किराया नकद है", ("किराया",)),
    ],
)
def test_a_word_is_found_however_it_is_written(index_of, query, fact, matched):
    best = index_of(fact, *OTHERS).search(query)[0]
    assert (best.key, best.matched) == (1, matched)


@pytest.mark.parametrize(
    ("query", "fact", "word"),
    [
        ("refund", "Clearance stock is final sale.", "final"),
        ("can I get my money back", "Tickets are refundable.", "refundable"),
        ("physician", "A doctor visits on request.", "doctor"),
        ("refnud", "We reimburse faulty goods.", "reimburse"),
    ],
)
def test_a_related_word_is_found_and_shown(index_of, query, fact, word):
    best = index_of(fact, *OTHERS).search(query)[0]
    assert best.key == 1
    assert word in best.matched


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("how much is the tour", "$40"),
        ("when is the tour", "10:30am"),
        ("how long is the tour", "90 minutes"),
        ("how often is the tour", "every two weeks"),
        ("how far is the tour", "12 km"),
    ],
)
def test_a_question_points_at_its_kind_of_value(index_of, query, value):
    values = ["$40", "10:30am", "90 minutes", "every two weeks", "12 km"]
    hits = index_of(*(f"The tour: {each}." for each in values), "The tour.").search(query)
    assert set(hits[0].matched) == {"tour", *value.split()}


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("monday", "friday"),
        ("june", "july"),
        ("three", "four"),
        ("1500", "1501"),
        ("red", "blue"),
        ("open", "closed"),
        ("cheap", "expensive"),
        ("minimum", "maximum"),
        ("weekend", "weekday"),
        ("Montag", "Freitag"),
    ],
)
def test_days_months_numbers_colours_and_opposites_are_unrelated(index_of, word, other):
    assert [hit.key for hit in index_of(word, other).search(f"the {word}")] == [1]
    assert [hit.key for hit in index_of(word, other).search(f"the {other}")] == [2]


@pytest.mark.parametrize(
    "query",
    [
        "",
        " ",
        "?!*",
        "the",
        "when",
        "is it not the",
        "xylophone",
        "how much is a zebra",
        "person",
        "[person]",
    ],
)
def test_nothing_matches(index_of, query):
    assert index_of("The wreath is $30 from 9am, says [person].").search(query) == []


@pytest.mark.parametrize(
    "query", ['"wreath', "NOT wreath", "-wreath", "wreath AND (", "wreath*\\", "wreath\0"]
)
def test_operators_are_only_text(index_of, query):
    assert [hit.key for hit in index_of("A wreath is $30.", *OTHERS).search(query)] == [1]


@pytest.mark.parametrize(
    ("query", "fact"),
    [
        ("drycleaning", "Dry cleaning takes two days."),
        ("giftwrapping", "Gift wrapping is free."),
        ("when is checkin", "Check in is from 3pm."),
        ("icecream", "Ice cream is sold in summer."),
    ],
)
def test_two_words_typed_as_one_are_found(index_of, query, fact):
    assert index_of(fact, "Hemming costs $12.", "We close at 6pm.").search(query)[0].key == 1


def test_a_real_word_is_not_split(index_of):
    assert index_of("A pet may ride in the car.").unmatched("carpet") == ["carpet"]


@pytest.mark.parametrize("written", ["$1,000", "1.000 €", "1 000 €", "CHF 1'000", "$1000.00", "£1000"])
@pytest.mark.parametrize("typed", ["1000", "1,000", "1.000"])
def test_an_amount_matches_however_it_is_grouped(index_of, written, typed):
    index = index_of(
        f"Orders over {written} need a deposit.", "Orders over $100 ship free.", "Orders over $250."
    )
    assert index.search(f"orders over {typed}")[0].key == 1


def test_a_day_or_month_finds_the_range_that_holds_it(index_of):
    index = index_of("Open Tue-Fri 9 to 5.", "Open Saturday to Monday 10 to 2.", "Closed November to March.")
    best = index.search("Wednesday")[0]
    assert (best.key, best.matched) == (1, ("Tue", "Fri"))
    assert index.search("open on Sunday")[0].key == 2
    assert index.search("January")[0].key == 3


def test_contact_references_and_placeholders_are_not_indexed(index_of):
    assert set(index_of("[person:3fa9c2d1] [phone:12345678] [birthdate] [handle] heron").words) == {"heron"}


def test_unmatched_gives_the_words_that_found_nothing_as_typed(index_of):
    index = index_of("Tickets are refundable until 9am.")
    query = "How much is a Zebra ticket, and is there money back at 9am? Zebra!"
    assert index.unmatched(query) == ["Zebra"]
    index.search(query)
    assert index.unmatched(query) == ["Zebra"]
    index.put(2, "The zebra is fed at noon.")
    assert index.unmatched(query) == []
