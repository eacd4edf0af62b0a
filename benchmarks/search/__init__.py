"""Search quality and speed. `docs/measuring.md` has the figures and names the sources.

The folder of collections holds `bizfaq.json`, `xquad_en.json`, `xquad_de.json`, `xquad_es.json`,
`xquad_zh.json`, `covid_de.json` and `paraphrase.json`, each in the form of `paraphrase_held_out.json`. Each
FAQ's answer is one fact, and XQuAD's articles are cut into sentences.

For `--url`, start Shoplore with `SHOPLORE_SIGNUP=open SHOPLORE_RATE_LIMIT=0`.
"""
