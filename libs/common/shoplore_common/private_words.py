"""Words that suggest wages, costs, plans or secrets, which an owner should see before others do."""

import re
from collections.abc import Sequence

# The dashboard's script runs this pattern too.
ANYWHERE = re.compile(
    r"\b(?:wages?|salar(?:y|ies)|payroll|pay rates?|rates? of pay|staff (?:pay|rates?)|(?:we|i) pay|"
    r"(?:is|are|gets?) paid(?= \W?\d)|earns?(?= \W?\d)|costs? us|our costs?|(?:cost|buy|buying) prices?|"
    r"(?:unit|food|ingredient|supplier) costs?|costings?|mark-?ups?|"
    r"profits?|margins?|revenue|turnover|takings|budgets?|forecasts?|loans?|debts?|our rent|"
    r"(?:we|i) (?:plan|hope|intend)|planning to|(?:business|our|future) plans?|plans? to|"
    r"confidential|(?:alarm|safe|door) code|\w*lohn|löhne|gehalt|gewinn|umsatz|einkaufspreise?|marges?|"
    r"sueldos?|salarios?|salários?|nóminas?|salaires?|bénéfices?|prix d['’]achat|lucros?|margem|margen|"
    r"stipendi|stipendio|fatturato|margine|salaris|uurloon|inkoopprijs|winst|omzet)\b"
    # A column's name, as in "Scone. Cost: £0.40". A sentence may well say that a scone "costs £2.80".
    r"|\b(?:cost|pay|hourly rate|bonus|coste|coût|custo|costo)(?=: )",
    re.IGNORECASE,
)
_IN_A_TITLE = re.compile(
    r"\b(?:pay$|costs?|internal|staff only|kosten|costes|coûts|custos|costi)\b", re.IGNORECASE
)


def find(text: str, titles: Sequence[str] = ()) -> str:
    """The first such words in a text or in the titles above it, or nothing."""
    for title in titles:
        if found := ANYWHERE.search(title) or _IN_A_TITLE.search(title):
            return found[0]
    return found[0] if (found := ANYWHERE.search(text)) else ""
