"""The pages of a small bakery's site."""

from tests.harness.sites import page

PRICES = "Item,Price\nScone,£3.00\nFlat white,£4.20\nRye loaf,£6.80\nLemon tart,£3.90\n"
FOOTER = "<footer><p>Free parking is behind the bakery.</p></footer>"
NAV = '<nav><a href="menu.html">Menu</a><a href="/visit">Visit</a><a href="/old">Old</a></nav>'


def shop_page(title, body):
    return page(f"{title} | Juniper", f"{NAV}<main>{body}</main>{FOOTER}")


def menu(scone="£3.00"):
    return shop_page("Menu", f"<h2>Bakes</h2><ul><li>Scone {scone}</li><li>Rye loaf £6.80</li></ul>")
