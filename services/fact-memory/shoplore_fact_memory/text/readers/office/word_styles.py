"""Works out a Word paragraph's or run's settings, which it may have from a chain of styles."""

from xml.etree.ElementTree import Element

# Settings by their tag, such as "b" for bold.
Properties = dict[str, Element]
# How many styles deep "based on" is followed. It also ends a loop.
_MAX_CHAIN = 12


def value_of(setting: Element | None) -> str:
    return "" if setting is None else setting.get("val", "")


def is_on(setting: Element | None) -> bool:
    return setting is not None and value_of(setting) not in ("0", "false", "off", "none")


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in styles.iter("style")}
        self._defaults = _own(styles.find("docDefaults/rPrDefault/rPr"))
        usual = (
            key
            for key, style in self._styles.items()
            if style.get("default") and style.get("type") == "paragraph"
        )
        self._usual = next(usual, "")
        self._inherited: dict[tuple[str, str], Properties] = {}
        kinds = {kind.get("abstractNumId"): kind for kind in numbering.iter("abstractNum")}
        self._numbered = {
            (each.get("numId", ""), level.get("ilvl", ""))
            for each in numbering.iter("num")
            for level in kinds.get(value_of(each.find("abstractNumId")), Element("none")).iter("lvl")
            if value_of(level.find("numFmt")) not in ("bullet", "none")
        }

    def name(self, style_id: str) -> str:
        style = self._styles.get(style_id)
        return (style_id if style is None else value_of(style.find("name"))).lower()

    def is_numbered(self, list_id: str, level: int) -> bool:
        return (list_id, str(level)) in self._numbered

    def of_paragraph(self, paragraph: Element) -> Properties:
        style = value_of(paragraph.find("pPr/pStyle")) or self._usual
        return self._of_style(style, "pPr") | _own(paragraph.find("pPr"))

    def of_run(self, run: Element, paragraph_style: str) -> Properties:
        own = _own(run.find("rPr"))
        of_paragraph = self._of_style(paragraph_style or self._usual, "rPr")
        return self._defaults | of_paragraph | self._of_style(value_of(own.get("rStyle")), "rPr") | own

    def _of_style(self, style_id: str, kind: str) -> Properties:
        if (style_id, kind) not in self._inherited:
            found: Properties = {}
            style = self._styles.get(style_id)
            for _ in range(_MAX_CHAIN):
                if style is not None:
                    found = _own(style.find(kind)) | found
                    style = self._styles.get(value_of(style.find("basedOn")))
            # Underlining counts as bold, which can mark a heading. A link's must not.
            self._inherited[style_id, kind] = {} if style_id == "Hyperlink" else found
        return self._inherited[style_id, kind]


def _own(settings: Element | None) -> Properties:
    return {} if settings is None else {setting.tag: setting for setting in settings}
