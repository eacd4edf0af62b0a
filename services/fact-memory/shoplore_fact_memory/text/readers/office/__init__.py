"""Reads word processors' documents, and slides.

1. A format's module (`word`, `opendocument`, `powerpoint` or `legacy`) reads its file into `blocks`:
   paragraphs and tables. A paragraph is a list of *runs*, each some text in one look (`styled.Run`).
2. `builder` makes an outline of the blocks, and lists what is hidden, struck out or a picture.

*Margins* are a page's headers and footers.
"""
