"""Reads spreadsheets.

1. A format's module (`xlsx`, `xls` or `ods`) fills a `sheets.Sheet` with every cell as its owner saw it. For
   Excel, `number_formats` shows 3.2 as "£3.20".
2. `sheets` takes out what is hidden or struck out, attaches comments, and makes one `Table` of each sheet.

`text.outline.tables` then finds the headers and rows in it.
"""
