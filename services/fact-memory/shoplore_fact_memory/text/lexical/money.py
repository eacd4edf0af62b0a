"""An amount of money as a pattern, for text whose language is not known, such as a file's."""

import re

_SYMBOL = r"[$€£¥₡-₿฿]"
_CODE = r"(?:EUR|USD|GBP|CHF|CAD|AUD|NZD|INR|MXN|BRL|ZAR|AED|SEK|NOK|DKK|PLN|PHP|PKR|LKR|KES|COP|ARS|CLP|PEN)"
# Before the amount: "£5", "R$ 5", "Rs. 450", "S/. 27.90", "R100".
_CURRENCY = (
    rf"(?:(?:R|US|AU?|CA?|NZ|MX|HK|S|RD)?{_SYMBOL}"
    rf"|\b(?:{_CODE}|Fr\.|kr\.?|zł|Kč|R[sp]\.?|RM|Bs\.?|Ksh|Php|S/\.?|R(?=\d\d))(?![a-z]))"
)
# After it: "5 €", "50p", "450/-", "95:-".
_UNIT = rf"(?:{_SYMBOL}|[円元]|[/:]-|(?:{_CODE}|[Ee]uros?|kr|zł|Kč|Ft|lei|Rs|p)\b)"
_NUMBER = r"\d{1,7}(?:[.,'’ ]\d{3}(?!\d)){0,3}(?:[.,](?:\d\d?|[-–]{1,2}))?"
MONEY_PATTERN = rf"(?:{_CURRENCY} ?{_NUMBER}|(?<![\d.,]){_NUMBER} ?{_UNIT}(?:\d\d\b)?)"
CURRENCY = re.compile(f"{_SYMBOL}|{_CODE}")
