"""Brings the memory in line with a new edition of a source: a document, the brief or the interview.

The steps, in order:

1. `plan` compares the edition with the last one, and writes nothing. It pairs new rows with old lines
   (`domain.pairing`), works out who may know each (`domain.audiences`), holds back what the owner erased
   (`erased_rows`), and looks for facts that already say the same (`known_words`).
2. For a file, `staging` stores the plan as the owner's preview. Approval then plans again.
3. `apply` carries the plan out, and saves the edition's rows as the source's lines.

`adopt` stands apart: it gives facts from an export their lines without planning.

Terms:

- row: one statement of an edition, such as "Cakes: Scone. Price: £2.80". Its *key* is "Cakes: Scone", its
  *item* "Scone", and its *own words* all but the headings.
- line: a stored row of the last edition, with its fact. The line keeps the file's words even if the owner
  corrects the fact. That is how the next file is told from the owner's change, and the two are merged.
- step: what will happen to one row or line (`domain.plan.Step`).
- twin: an existing fact with the same words as a row.
- link: a row whose twin is live gets no fact of its own, but *relies on* the twin, or borrows it.
- held back: a row adds nothing because the owner withdrew, corrected, erased or unticked it before.
- audience: a visibility, which is `public`, `team` or `owners`.
"""
