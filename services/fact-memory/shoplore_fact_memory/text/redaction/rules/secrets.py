"""Keys with a known form, and passwords and codes that are called what they are."""

import re
from collections.abc import Iterator

from ..folding import END, START, UNSPACED
from ..language_data import any_word
from ..spans import Span
from .links import links_in

_KEY = re.compile(
    rf"{START}(?:"
    r"(?:[sprw]k[_-](?:live|test|proj|ant)[_-]|sk-|whsec_|shp(?:at|ss|ca|pa)_|gh[pousr]_|github_pat_|glpat-"
    r"|xox[abprs]-|xkeysib-|sq0(?:atp|csp)-|rzp_(?:live|test)_|pat-[a-z]{2}\d-|hf_|AIza|SG\.)"
    r"(?=[\w.-]{0,60}[\dA-Z])[\w-]{8,}+(?:\.[\w-]{8,}+)*+"
    r"|A[KS]IA[A-Z\d]{16}"
    r"|(?<![-.])eyJ[\w-]{8,}+(?:\.[\w-]++){1,4}"
    r")|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w+/=\s]*+(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?",
    re.A,
)
_LONG_TOKEN = re.compile(r"(?<![\w/\\.=+%-])[A-Za-z\d_+-]{20,}+={0,2}(?![/\\@]|\.\w)")
# A random token switches between letter cases and digits far more often than a name made of words.
_SWITCH = re.compile(r"[a-z](?=[A-Z\d])|\d(?=[a-z])")
_MIN_SWITCHES = 6

_IS = rf"(?: {any_word('is')}){{0,3}}(?: ?[:=-]{{1,2}} ?| )"
_FOR_SOMETHING = rf"(?: {any_word('for')}(?: [^\W\d][\w'-]{{0,20}}){{1,4}}?)?"
_PASSWORD = re.compile(
    rf"(?:{START}{any_word('password_labels')}|密码[是为]?)"
    rf"(?:{_FOR_SOMETHING}(?: {any_word('is')}){{1,3}}:? "
    rf"|{_FOR_SOMETHING}(?: ?[:=]{{1,2}}-? ?| - )|[ -]|(?<=[{UNSPACED}]))"
    rf"""(?:" ?(?P<quoted>[^"\n]{{3,80}}?) ?"|'?(?P<plain>[^\s{UNSPACED}]{{4,128}}))""",
    re.I,
)
_NOT_A_WORD = re.compile(r"\d|[a-z][A-Z]|\w[_@#$%*!&]\w")
_NOT_A_PASSWORD = re.compile(
    r"\d{1,2}(?:\+|-?[a-z]{1,10}|[:.]\d\d\w{0,2})|[$£€₹(].*|https?:.*|\d+[./-]\d+[./-]20\d\d"
    r"|(?i:wi-?fi|wpa\d?)|.*\.(?:pdf|docx?|xlsx?|txt)"
)
_LOCK, _CODE_WORD = any_word("locks"), any_word("code")
_LOCK_CODE = re.compile(
    rf"\b(?:{_LOCK}[ -]?{_CODE_WORD}|{_CODE_WORD} {any_word('for')}(?: \w{{1,3}}[ ']| )?{_LOCK}"
    rf"|{any_word('pin_labels')}){_FOR_SOMETHING}{_IS}"
    rf"(?P<code>[#*]?[a-z]?(?:\d{{3,8}}|\d\d?(?:-\d\d?){{2,5}})[a-z]?[#*]?){END}(?![-.,:/]\d| ?(?:mm|%))",
    re.I,
)
# Looking for these first is far quicker than trying every language's locks at every word.
_PART_OF_A_CODE = re.compile(r"\d{3}|\d-\d")
# In India a PIN of six digits is usually a postcode, so the model decides.
_INDIAN_POSTCODE = re.compile(r"pin(?:code)?\W{1,3}[1-8]\d{5}", re.I)


def find_secrets(text: str) -> Iterator[Span]:
    for match in _KEY.finditer(text):
        yield Span(match.start(), match.start() + len(match[0].rstrip()), "secret")
    if tokens := [m for m in _LONG_TOKEN.finditer(text) if len(_SWITCH.findall(m[0])) >= _MIN_SWITCHES]:
        links = links_in(text)
        yield from (Span(*token.span(), "secret") for token in tokens if not links.holds(*token.span()))
    for match in _LOCK_CODE.finditer(text) if _PART_OF_A_CODE.search(text) else ():
        if not _INDIAN_POSTCODE.fullmatch(match[0]):
            yield Span(*match.span("code"), "secret")
    yield from _find_passwords(text)


def _find_passwords(text: str) -> Iterator[Span]:
    """Finds those that are quoted or are not plain words. Plain words are left to the model."""
    position = 0
    while match := _PASSWORD.search(text, position):
        position = match.start() + 1
        value = (match["plain"] or "").rstrip(".,;:)'\"")
        if match["quoted"]:
            yield Span(*match.span("quoted"), "secret")
        elif _NOT_A_WORD.search(value) and not _NOT_A_PASSWORD.fullmatch(value):
            yield Span(match.start("plain"), match.start("plain") + len(value), "secret")
