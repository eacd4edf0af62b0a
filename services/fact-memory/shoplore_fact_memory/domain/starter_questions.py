"""The interview's starter questions. Each has a topic, which makes even a one-word answer a usable fact.

A topic is English, and leads an answer to the English question. An answer that was saved with the question in
another language is led by that question, so that its fact is in one language.
"""

from dataclasses import dataclass

from shoplore_common.i18n import _


@dataclass(frozen=True)
class Starter:
    topic: str
    question: str
    example: str


STARTERS = {
    "bestsellers": Starter(
        "Best sellers and their prices",
        _("What do you sell most, and what does it cost?"),
        _("Sourdough loaves at $8.50 and birthday cakes from $45"),
    ),
    "closed": Starter(
        "Days we are closed",
        _("Which days are you closed?"),
        _("Sundays, public holidays and the first week of August"),
    ),
    "ordering": Starter(
        "How customers order or book",
        _("How do customers order or book?"),
        _("Online or by phone, with three days' notice for cakes"),
    ),
    "payment": Starter(
        "How customers pay",
        _("How can customers pay, and when?"),
        _("Card or cash, with half up front over $100"),
    ),
    "refunds": Starter(
        "Cancellations, returns and refunds",
        _("What happens when someone cancels, or wants their money back?"),
        _("A full refund up to 48 hours before, and store credit after that"),
    ),
    "delivery": Starter(
        "Delivery and the area we serve",
        _("Do you deliver or travel to customers? How far, and for how much?"),
        _("Within 5 miles for $6, on Fridays and Saturdays"),
    ),
    "faq": Starter(
        "What customers ask most, and our answer",
        _("What do customers ask most often, and what do you tell them?"),
        _("Whether we bake gluten-free. Only on Wednesdays, in the same kitchen"),
    ),
    "suppliers": Starter(
        "Our suppliers",
        _("Which suppliers do you rely on, and when do they deliver?"),
        _("Flour comes from Hillside Mill every Tuesday"),
    ),
    "tools": Starter(
        "Software and tools we use",
        _("Which software or tools does the business run on?"),
        _("Square at the till, Xero for the books"),
    ),
    "busy": Starter(
        "Our busiest and quietest times",
        _("When are you busiest, and when is it quiet?"),
        _("Busy on Saturday mornings and all December, quiet in January"),
    ),
    "never": Starter(
        "Never do or promise this on our behalf",
        _("What should an assistant never do or promise on your behalf?"),
        _("Promising a same-day cake, or a discount without asking"),
    ),
}
