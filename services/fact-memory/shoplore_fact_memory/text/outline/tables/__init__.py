"""Turns a grid of cells into facts, one for each row of data.

The steps, in order:

1. `layout` cuts the grid into regions, since a sheet may hold tables side by side.
2. `sections` reads a region from top to bottom into titles, headers, categories, data and notes. It asks
   `grid` about each row, and `headers` whether a row is a header.
3. `columns` decides what each column holds.
4. `rows` writes the facts.

For example:

    Item      | Size  | Price
    DRINKS    |       |
    Latte     | Large | £3.40      gives "DRINKS: Latte. Size: Large. Price: £3.40"

Terms:

- section: the rows under one header.
- lone cell: the only text in its row, as "DRINKS" is. It may be a title, a category, a note or an item.
- prominence: how much a lone cell stands out, by capitals, bold or merging.
- category: what groups rows. It is a lone cell above them, or a column of its own.
- variant: a column such as "Size", which tells apart rows that have the same name.
- gap: an empty row or column.
"""
