"""Ten things that an owner says in passing. Each must end with one value for every reader, after one tap."""

import re

import pytest

from tests.harness.connecting import connect, use
from tests.harness.facts import approve, contact, day, document, inbox, texts
from tests.harness.pages import Shown

FEES = """Treatment,Dog,Cat
First consult,£52.00,£52.00
Annual booster,£64.00,£68.00
Microchip,£25.00,£25.00
Hydrotherapy,£48.00,
"""
WEBSITE = """# Opening hours
Mon - Fri: 8.30am - 6.30pm

Saturday: 9am - 12.30pm

# Our vets
Tom Whitlock sees the rabbits.
"""
PAGE = {
    "what": "A small practice. Our vets are Priya Raman, Tom Whitlock and Aoife Byrne.",
    "offer": "Dog booster £64, cat booster £68\nMicrochip £25\nWe also do dentals, hydrotherapy and x-rays.",
    "place": {"hours": "Mon-Fri 8.30am-6.30pm, Sat 9am-12.30pm"},
}


class Practice:
    """A vet's with public documents, a confirmed page, a trusted assistant and two readers."""

    def __init__(self, owner):
        self.owner = owner
        contact(owner, "Tom Whitlock", "vet", otherNames=["Tom"], visibility="public")
        self.fees = document(owner, "Fees", visibility="public")
        approve(owner, owner.upload(FEES.encode(), self.fees))
        approve(owner, owner.upload(WEBSITE.encode(), document(owner, "Website", visibility="public")))
        owner.put("/api/business", {"sections": PAGE})
        self.assistant = connect(owner, trusted="yes")
        self.customer, self.team = owner.key(facts=True, sees="public"), owner.key("read", facts=True)
        assert inbox(owner) == []

    def find(self, query):
        return use(self.assistant, "search_facts", query=query)["facts"][0]

    def add(self, text, by=None, **terms):
        return use(by or self.assistant, "add_fact", text=text, **terms)

    def tap(self, **typed):
        """Presses Review's first main button, if anything waits. Nothing may wait after that."""
        review = Shown(self.owner, "review")
        if "Change them all" in review.text:
            review.submit("accept_lines").follow()
        elif "Save answer" in review.text:
            review.submit("answer", typed).follow()
        elif "Nothing needs you" not in review.text:
            review.submit("resolve", {"action": review.buttons["action"][0]}).follow()
        assert inbox(self.owner) == []

    def check(self, *, facts=(), page=(), nowhere=()):
        for reader in (self.customer, self.team):
            known, shown = "\n".join(texts(reader)), str(reader.get("/api/business")["sections"])
            prompt = reader.post("/api/context", {"maxTokens": 8000})["text"]
            assert [words for words in facts if words not in known] == [], known
            assert [words for words in page if words not in shown] == [], shown
            assert [words for words in (*nowhere, "Not settled") if words in known + shown + prompt] == [], (
                prompt
            )
        assert self.owner.get("/api/business")["confirmed"]


@pytest.fixture
def vets(owner):
    return Practice(owner)


def by_replacing(vets, old, words, by=None):
    vets.add(words, by, replaces=old["id"])


def by_adding_then_replacing(vets, old, words, by=None):
    assert old["id"] in str(vets.add(words, by))
    vets.add(words, by, replaces=old["id"])


def by_only_adding(vets, _old, words, by=None):
    vets.add(words, by)


def by_adding_for_customers(vets, _old, words, by=None):
    vets.add(words, by, visibility="public")


def by_correcting(vets, old, words, by=None):
    use(by or vets.assistant, "propose_correction", factId=old["id"], text=words)


def by_retiring(vets, old, _words):
    use(vets.assistant, "retire_fact", factId=old["id"])


@pytest.mark.parametrize(
    "tell", [by_replacing, by_adding_then_replacing, by_only_adding, by_adding_for_customers, by_correcting]
)
def test_a_price_rise(vets, tell):
    tell(vets, vets.find("booster"), "The annual booster for a dog is £67 now.")
    vets.tap()
    vets.check(facts=["£67", "Cat: £68.00"], page=["Dog booster £67, cat booster £68"], nowhere=["£64"])


def test_a_price_rise_that_the_assistant_writes_on_the_page(vets):
    use(vets.assistant, "update_business_memory", sections={"offer": PAGE["offer"].replace("£64", "£67")})
    vets.tap()
    vets.check(facts=["Dog: £67.00. Cat: £68.00"], page=["Dog booster £67"], nowhere=["£64"])


def test_a_price_rise_that_the_assistant_writes_in_both_places(vets):
    by_replacing(vets, vets.find("booster"), "A dog booster is £67.")
    use(vets.assistant, "update_business_memory", sections={"offer": PAGE["offer"].replace("£64", "£67")})
    vets.tap()
    vets.check(facts=["Dog: £67.00. Cat: £68.00"], page=["Dog booster £67"], nowhere=["£64"])


@pytest.mark.parametrize("terms", [{}, {"visibility": "public"}])
def test_a_one_day_closure(vets, terms):
    vets.add("We are closed on 8 January for staff training.", validFrom=day(8), validUntil=day(8), **terms)
    vets.tap()
    vets.check(facts=["closed on 8 January", "Mon - Fri: 8.30am - 6.30pm"], page=["Mon-Fri 8.30am-6.30pm"])


def test_new_hours_from_a_later_date(vets):
    old = vets.find("Saturday")
    vets.add("On Saturdays we are open from 9am to 2pm.", replaces=old["id"], validFrom=day(30))
    vets.tap()

    # The page gives today's hours until the day comes.
    vets.check(facts=["12.30pm", "2pm"], page=["Sat 9am-12.30pm"])
    for reader in (vets.customer, vets.team):
        hits = reader.post("/api/facts/search", {"query": "Saturday"})["facts"]
        periods = {("2pm" in hit["text"], hit["validFrom"], hit["validUntil"]) for hit in hits}
        assert periods == {(False, None, day(29)), (True, day(30), None)}


@pytest.mark.parametrize("tell", [by_replacing, by_adding_then_replacing, by_only_adding])
def test_a_changed_closing_day(vets, tell):
    tell(vets, vets.find("Monday hours"), "We are closed on Mondays now.")
    vets.tap()
    vets.check(
        facts=["closed on Mondays", "Tue - Fri: 8.30am - 6.30pm"],
        page=["Tue-Fri 8.30am-6.30pm", "Sat 9am-12.30pm"],
        nowhere=["Mon - Fri", "Mon-Fri"],
    )


def test_someone_leaving(vets):
    by_retiring(vets, vets.find("Tom"), None)
    vets.tap()
    vets.check(page=["Our vets are Priya Raman and Aoife Byrne."], nowhere=["Tom"])


def test_someone_joining(vets):
    use(vets.assistant, "add_contact", name="Hannah Okafor", role="vet", visibility="public")
    vets.add("Hannah Okafor has joined as a vet.", visibility="public")
    assert "Hannah" not in str(texts(vets.customer))
    vets.tap()
    vets.check(facts=["Hannah Okafor has joined as a vet."])


@pytest.mark.parametrize("tell", [by_retiring, by_replacing, by_only_adding])
def test_a_dropped_product(vets, tell):
    tell(vets, vets.find("hydrotherapy"), "We no longer offer hydrotherapy.")
    vets.tap()
    vets.check(page=["We also do dentals and x-rays."], nowhere=["£48", "dentals, hydrotherapy"])


def test_all_prices_up_five_percent(vets):
    text = use(vets.assistant, "read_document", documentId=vets.fees["id"])["text"]
    dearer = re.sub(r"£([\d.]+\d)", lambda price: f"£{float(price[1]) * 1.05:.2f}", text)
    approve(vets.owner, use(vets.assistant, "send_document", documentId=vets.fees["id"], text=dearer))
    vets.tap()
    vets.check(
        facts=["Dog: £67.20. Cat: £71.40", "£26.25"],
        page=["Dog booster £67.20, cat booster £71.40", "Microchip £26.25"],
        nowhere=["£64", "£68", "£25", "£52"],
    )


@pytest.mark.parametrize("tell", [by_replacing, by_correcting])
def test_a_new_edition_after_a_correction_by_chat(vets, tell):
    tell(vets, vets.find("booster"), "A dog booster is £67.")
    approve(vets.owner, vets.owner.upload(FEES.replace("£68", "£70").encode(), vets.fees))
    vets.tap()
    vets.check(
        facts=["Dog: £67.00. Cat: £70.00"], page=["Dog booster £67, cat booster £70"], nowhere=["£64", "£68"]
    )


@pytest.mark.parametrize("tell", [by_replacing, by_only_adding, by_adding_for_customers, by_correcting])
def test_a_change_from_an_untrusted_agent(vets, agent, tell):
    tell(vets, vets.find("booster"), "The annual booster for a dog is £67 now.", agent)
    assert "£67" not in vets.customer.post("/api/context", {})["text"]
    vets.tap()
    vets.check(facts=["£67", "Cat: £68.00"], page=["Dog booster £67, cat booster £68"], nowhere=["£64"])


def test_an_answer_to_a_customers_question(vets):
    use(vets.customer, "ask_owner", text="Do you see ferrets?")
    vets.tap(text="Yes, by appointment.")
    vets.check(facts=["Do you see ferrets? Yes, by appointment."])
