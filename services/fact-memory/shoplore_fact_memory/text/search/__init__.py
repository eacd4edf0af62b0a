"""Keyword search over one business's live facts. Pure and synchronous.

`query` cuts a query into words and phrases. `matching` finds the indexed terms that may stand for each, with
a strength: 1 for the same word, and less for another form, a typo, a translation or a related word.
`day_matching` does the same for a day such as "next Monday". `scoring` counts each query word by its
strongest match in a fact, and counts it for more the fewer facts it fits. `index` favours short facts, drops
weak hits, and gives a tie to the newer fact.

Only English has a table of related words. Other languages have translations into it, so "reembolso" finds
"devolución" because "refund" is related to "return". Days, numbers, colours and opposites are kept apart:
"Monday" does not find "Friday".
"""

from .index import Hit, Hits, Index, warm_up
from .subjects import same_subject

__all__ = ["Hit", "Hits", "Index", "same_subject", "warm_up"]
