"""How much personal data redaction catches, and how many business terms it keeps.

`held_out*.jsonl` are for measuring only. Tune on `dev*.jsonl` and `business_facts.jsonl`.

The folder of public sets holds `ewt`, `wnut17`, `sgd`, `synth`, `german`, `portuguese` and `names_nonwestern`
as `.jsonl`, with further rows of the first three in any subfolder. A row is
`{"text", "spans": [{"start", "end", "label"}]}`. Only the rows that training leaves out are scored. The
comparison with Presidio needs this folder's `requirements.txt`.
"""
