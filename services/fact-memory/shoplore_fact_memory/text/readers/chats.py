"""Recognises a conversation that was exported or copied from a messaging app."""

import re
from collections import Counter

from shoplore_common.i18n import _
from shoplore_fact_memory.text.outline.vocabulary import mentions
from shoplore_fact_memory.text.records import DAY, JSON_KEY

ADVICE = _(
    "This looks like a chat export, which is full of people's private messages. "
    "Write down what it shows about how the business works, and send that."
)

_TIME = r"\d\d?[:.h](?P<minute>\d\d)(?::\d\d)?(?:\s?[aApP]\.?\s?[mM]\.?)?"
_SPEAKER = r"(?P<speaker>[^\s:][^:\n]{0,40})"
_CHAT_LINES = [
    # WhatsApp, Signal and Telegram; then a copy from Slack, Teams or Discord.
    re.compile(
        rf"^\W{{0,2}}(?:{DAY},? (?:\w{{1,3}} )?)?{_TIME}(?:,? {DAY})?(?:\]| [-–]|) {_SPEAKER} ?: \S", re.M
    ),
    re.compile(rf"^{_SPEAKER}[ ,—–-]{{1,3}}[\[(]?(?:{DAY},? )?{_TIME}[\])]?(?:: \S|\n(?!.*\d:\d\d)\S)", re.M),
]
_CHAT_KEYS = [
    {"ts", "user", "text"},
    {"messages", "from_id"},
    {"sender_name", "timestamp_ms"},
    {"messages", "author", "timestamp"},
]
_CHAT_SAMPLE = 20_000


def is_chat(text: str) -> bool:
    opening = text[:_CHAT_SAMPLE]
    keys = set(JSON_KEY.findall(opening))
    if any(keys >= chat_keys for chat_keys in _CHAT_KEYS):
        return True
    lines = sum(1 for line in opening.split("\n") if line.strip())
    for pattern in _CHAT_LINES:
        messages = list(pattern.finditer(opening))
        speakers = Counter(message["speaker"] for message in messages)
        # A timetable has such lines too, but its minutes are multiples of five.
        odd_times = sum(int(message["minute"]) % 5 != 0 for message in messages)
        is_talk = len(messages) >= 3 and odd_times > 0 and (len(speakers) < len(messages) or odd_times >= 2)
        if 5 * len(messages) >= lines and (is_talk or (messages and mentions("chat_notices", opening[20:]))):
            return True
    return False
