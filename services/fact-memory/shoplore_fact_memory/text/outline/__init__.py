"""Splits a document into facts that each make sense alone.

Every reader turns its file into an *outline*: a flat list of headings, paragraphs and tables (`nodes`). This
package turns the outline into `Piece`s, each the text of one fact:

    # Cats
    Booster: £68      gives "Cats: Booster: £68"

The steps for a file, in order. Readers run the first two, and `pipeline.split_file` runs the rest.

1. `markdown` and `lines` read text into an outline. Other formats have their own readers.
2. `headings` finds unmarked headings, after `patterns` has joined the lines of each menu entry.
3. `ticks` drops unticked options. `footnotes`, `legends` and `notes` find what qualifies other lines.
4. `tree` nests the outline, and `entries` joins the menu entries that `patterns` could not.
5. `splitter` walks the tree and writes the facts. `context` puts the headings before each, `sentences` cuts
   long paragraphs, and `tables` reads grids.
6. `legends` and `footnotes` write each code's meaning and each footnote into the facts that use it.

Text that an owner types into Shoplore goes through `typed`, which guesses less and keeps a fact for each
line.

Terms:

- entry: one item of a menu or price list, with its name, price and any description.
- lead-in: a line that ends in a colon and introduces what follows, such as "We do not sell:".
- fragment: a few words that are not a sentence, such as "Hot drinks".
- look: how a line is set: its size, bold, italics and capitals.
- label: a heading, lead-in or category. The labels above a fact make its *prefix*, such as "Cats: ".
- key: the start of a fact that says what it is about, such as "Cats: Booster". The next edition's row with
  the same key is taken for the same row, even if its price has changed.
- note: a line that qualifies the rows around it, such as "All prices exclude VAT".
- doubt: a sentence that tells the owner why a fact needs checking. It is empty if there is no doubt.
"""

from .nodes import Piece
from .shapes import normalized
from .typed import split_text

__all__ = ["Piece", "normalized", "split_text"]
