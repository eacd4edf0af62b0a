"""Trains the redaction model. `docs/measuring.md` has the command.

To teach it:

- A kind of fact: add lines in `corpus/<code>/`, such as `[[person|Marisol]] orders from [[org|Wyke Farms]]`.
  Labelled values are swapped and letter case is varied on every draw.
- A shape of sentence: add lines to a `frames*.txt` there, such as `[[first]] orders [[thing]] from [[org]]`.
  `values/__init__.py` lists the slots.
- Dishes, wares or brands: add words under `foods`, `wares` or `brands` in `values/words/<code>.txt`. They go
  into the lexicon too.
- A language: add a corpus folder, a file of words, and its shares in `mix.py`.
"""
