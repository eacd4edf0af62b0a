import pytest


def keys(hits):
    return [hit.key for hit in hits]


def test_more_of_the_query_and_rarer_words_rank_higher(index_of):
    index = index_of("Oak shelf", "Oak bench", "Oak stool", "Teak shelf", "Oak door")
    assert keys(index.search("oak shelf"))[:2] == [1, 4]


def test_ties_go_to_the_newer_even_at_the_limit(index_of):
    index = index_of()
    for key in 7, 2**40, 3, 90, 12:
        index.put(key, "Oak shelf")
    assert keys(index.search("shelf", limit=3)) == [2**40, 90, 12]


def test_one_word_gets_exact_matches_first_and_few_others(index_of):
    long_fact = "Once the manager has seen the parcel and its label, a refund goes to the original card."
    index = index_of(long_fact, *(f"Reimbursement {n}" for n in range(30)))
    hits = index.search("refund", limit=50)
    assert hits[0].key == 1
    assert 1 < len(hits) <= 5


def test_one_word_gets_every_exact_match(index_of):
    index = index_of(*(f"Refund {'rule ' * n}{n}" for n in range(30)))
    assert len(index.search("refund", limit=50)) == 30


def test_also_adds_alternatives_below_the_query(index_of):
    index = index_of("Zorbing is outdoors.", "Kubb is outdoors.", "Our logo is a heron.")
    hits = index.search("zorbing", also=["kubb", ""])
    assert [(hit.key, hit.matched) for hit in hits] == [(1, ("Zorbing",)), (2, ("Kubb",))]


def test_a_system_read_never_outranks_a_fact(index_of):
    index = index_of("Every month the bookkeeper copies the takings from the till into Xero by hand.")
    index.put(2, "Read Xero invoices", minor=True)
    for query in "xero", "read xero invoices":
        fact, read = index.search(query)
        assert (fact.key, read.key) == (1, 2)
        assert fact.score > read.score > 0
        assert keys(index.search(query, limit=1)) == [1]


def test_an_old_fact_is_found_by_two_common_words(index_of):
    index = index_of("Oak shelf", *["Oak door", "Teak shelf"] * 3000)
    assert index.search("oak shelf")[0].key == 1


def test_the_rare_word_of_a_long_query_counts(index_of):
    filler = " ".join(f"w{n}x" for n in range(150))
    assert keys(index_of("Zorbing is outdoors.").search(f"{filler} zorbing")) == [1]


def test_neighbours_find_a_reworded_fact_among_many(index_of):
    index = index_of("A kids' haircut costs $30.", *(f"Delivery to zone {n} costs $35." for n in range(2000)))
    assert index.neighbours("The price of haircuts for children is now $35.")[0] == 1


def test_neighbours_leave_out_system_reads_and_strangers(index_of):
    index = index_of("Our logo is a heron.")
    index.put(2, "Read Xero", minor=True)
    assert index.neighbours("Xero") == []
    assert index.neighbours("") == []


def test_a_neighbour_shares_more_than_a_number(index_of):
    index = index_of("The florist opens on Saturdays.", "Parking is £2.20.", "Buns are £2.")
    assert index.neighbours("Buns are £2.20 now.") == [3]


ROWS = [
    "Pastries: Croissant. Takeaway: £3.20. Eat in: £3.80",
    "Wholesale: Brownie tray. Price per unit: £18. Minimum charge: £36",
    "Allergens: Croissant. Contains: wheat, milk, egg",
    "Cabins, Not allowed: Vaping",
    "Are dogs allowed? Yes, but only on the terrace.",
]


@pytest.mark.parametrize(
    ("query", "first"),
    [("how much is a croissant", 1), ("is there milk in a croissant", 3), ("can I vape", 4), ("dogs", 5)],
)
def test_rows_and_answers_from_documents_rank_well(index_of, query, first):
    assert index_of(*ROWS).search(query)[0].key == first


ZONES = ["Parking in Zone A costs £6 for the whole day.", "Parking in Zone B costs £4."]
PIPES = ["Copper pipe 1/2 inch is £4 a metre.", "Copper pipe 2 inch is £19.", "Copper pipe 1 inch is £9."]
GRADES = ["Grade A+ phones are £240.", "Grade A phones are £200.", "Grade B phones are £150."]


@pytest.mark.parametrize(
    ("facts", "query"),
    [
        (ZONES, "Zone A parking"),
        (ZONES, "parking in zone a"),
        (["Vitamin D drops are £9 for a large bottle.", "Vitamin C drops are £7."], "vitamin d drops"),
        (PIPES, "1/2 inch copper pipe"),
        (PIPES, "½ inch copper pipe"),
        ([PIPES[1], PIPES[0]], "2 inch pipe"),
        (["Rug 120x180 is £80.", "Rug 160x230 is £140."], "120 x 180 rug"),
        (["Rug 120 × 180 cm is £80.", "Rug 160 × 230 is £140."], "120x180cm rug"),
        (GRADES, "grade A+ phones"),
        ([GRADES[1], GRADES[0]], "grade A phones"),
        (["The C# course is ten weeks long.", "The C++ course is £90.", "The C course is £80."], "c# course"),
        (["Almond biscuits (1,3,8): €7", "Lemon sorbet: €5"], "8"),
        (["Tiramisu (3,7): €6", "Lemon sorbet: €5"], "7"),
        (["Door Dash takes 30%.", "The door code is 12."], "doordash"),
        (["Just Eat takes 14%.", "The door code is 12."], "justeat"),
        (["Each room has almond biscuits.", "Each room has a kettle."], "I'm allergic to nuts"),
        (["We do not treat reptiles.", "We treat rabbits."], "do you see geckos"),
    ],
)
def test_names_codes_sizes_and_kinds_find_their_fact(index_of, facts, query):
    # It is the oldest, so it would lose a tie.
    assert index_of(*facts).search(query)[0].key == 1


def test_the_total_counts_past_the_limit(index_of):
    assert index_of(*["Oak shelf"] * 7, "Our logo is a heron.").search("oak shelf", limit=3).total == 7
