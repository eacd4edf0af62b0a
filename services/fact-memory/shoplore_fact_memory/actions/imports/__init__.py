"""An import, from the upload of a file to its approval or undo.

The steps, in order:

1. `upload` starts the import, replies, and runs steps 2 to 4 on in the background.
2. `parsing` reads the bytes into rows, with `text.readers`.
3. `redacting` redacts the rows, and `left_out` reports what was skipped. Raw text goes no further.
4. `filing` decides which document the file belongs to, and stages it: it stores the changes that it would
   make, for the owner to see. `queries` shows them.
5. `approval` applies or rejects it, and `undo` reverses an approval.

`fetched` adds the rules for a followed web address, and `export_extras` those for Shoplore's own export.

The *sender* is whoever sent the file, and may be a key that cannot see every fact. The import is staged with
everything in view, but the sender is told only what they could have known. `steps.editions` explains the
other terms.
"""
