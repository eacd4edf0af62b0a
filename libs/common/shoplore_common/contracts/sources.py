"""What outlives a turn-off: the interview, the brief and the keep list."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, field_validator

from shoplore_common.contracts.base import Call, Done, Nothing, Reply, Request, Text
from shoplore_common.contracts.facts import DOCUMENT_CAP, FACT_CAP, Replaced
from shoplore_common.i18n import Phrase
from shoplore_common.identity import Visibility

QUESTION_CAP = 300
KEEP_TERM_CAP = 200
MAX_KEEP_TERMS = 1000
MAX_ANSWERS = 100
ANSWER_KEY = r"^[A-Za-z0-9_.-]{1,64}$"
SourceKind = Literal["interview", "brief"]
KeepTerm = Annotated[str, Text(KEEP_TERM_CAP)]


class NewAnswer(Request):
    key: str = Field(pattern=ANSWER_KEY)
    """Ties the answer to its fact from one save to the next. It is an id, so it is not redacted."""
    question: Annotated[str, Text(QUESTION_CAP, blank=True)] = ""
    text: Annotated[str, Text(FACT_CAP, blank=True)]
    """A blank answer counts as none."""
    visibility: Visibility | None = None
    """Who may know it. When absent it stays as it was, or is `team` for a new answer."""


class AnswerChange(NewAnswer):
    base_text: Annotated[str, Text(DOCUMENT_CAP, blank=True)] | None = None
    """The answer that the writer saw. If another is saved by now, the change is refused."""


class NewInterview(Request):
    answers: list[NewAnswer] = Field(max_length=MAX_ANSWERS)

    @field_validator("answers")
    @classmethod
    def _keys_differ(cls, answers: list[NewAnswer]) -> list[NewAnswer]:
        if len({answer.key for answer in answers}) < len(answers):
            raise ValueError("Give each answer a key of its own.")
        return answers


class NewBrief(Request):
    text: Annotated[str, Text(DOCUMENT_CAP, blank=True)]
    visibility: Visibility | None = None
    """Who may know it. When absent it stays as it was, or is `team` at first."""
    base_text: Annotated[str, Text(10 * DOCUMENT_CAP, blank=True)] | None = None
    """The brief that the writer saw. If another is saved by now, the change is refused."""


class WhichSource(Request):
    kind: SourceKind


class Question(Reply):
    key: str
    question: Phrase
    example: Phrase


class Answer(Reply):
    key: str
    question: str
    text: str
    visibility: Visibility
    withdrawn: bool = False
    """True when its fact is withdrawn or has ended. Changing the answer makes a new fact."""


class Interview(Reply):
    answers: list[Answer]


class CorrectedLine(Reply):
    text: str
    now: str


class Brief(Reply):
    text: str
    """As it was typed."""
    visibility: Visibility
    withdrawn_lines: list[str] = Field(default_factory=list)
    """The lines whose facts are withdrawn or have ended."""
    corrected_lines: list[CorrectedLine] = Field(default_factory=list)
    """The lines whose facts have been corrected or replaced, with what each says now."""


class Sources(Reply):
    interview: Interview
    brief: Brief
    starter_questions: list[Question]
    note: str


class SavedSources(Sources):
    redacted: Replaced


class NewKeepList(Request):
    terms: list[KeepTerm] = Field(max_length=MAX_KEEP_TERMS)


class KeepListChange(Request):
    add: list[KeepTerm] = Field(default_factory=list, max_length=MAX_KEEP_TERMS)
    remove: list[KeepTerm] = Field(default_factory=list, max_length=MAX_KEEP_TERMS)


class KeepList(Reply):
    terms: list[str]


class PreviewRedaction(Request):
    text: Annotated[str, Text(FACT_CAP, blank=True)]
    question: Annotated[str, Text(FACT_CAP, blank=True)] = ""
    """What the text answers. After “What is the alarm code?”, a bare number is a secret."""


class Replacement(Reply):
    """Where something would be replaced, in code points of the trimmed text."""

    start: int
    end: int
    kind: str


class RedactionPreview(Reply):
    text: str
    redacted: Replaced
    replacements: list[Replacement]


class DocumentWithReplacements(Reply):
    id: UUID
    name: str
    facts: int
    """How many of its live facts say `[person]`, `[phone]`, `[email]` or `[address]`."""


class DocumentsWithReplacements(Reply):
    documents: list[DocumentWithReplacements]


READ = Call("fact-memory", "/sources/read", Nothing, Sources)
SAVE_INTERVIEW = Call("fact-memory", "/sources/interview", NewInterview, SavedSources, timeout=60)
SAVE_ANSWER = Call("fact-memory", "/sources/answer", AnswerChange, SavedSources, timeout=60)
SAVE_BRIEF = Call("fact-memory", "/sources/brief", NewBrief, SavedSources, timeout=60)
DELETE = Call("fact-memory", "/sources/delete", WhichSource, Done, timeout=30)
READ_KEEP_LIST = Call("fact-memory", "/keep/read", Nothing, KeepList)
SAVE_KEEP_LIST = Call("fact-memory", "/keep/save", NewKeepList, KeepList)
CHANGE_KEEP_LIST = Call("fact-memory", "/keep/change", KeepListChange, KeepList)
PREVIEW_REDACTION = Call("fact-memory", "/redaction/preview", PreviewRedaction, RedactionPreview)
LIST_REPLACED = Call("fact-memory", "/redaction/replaced", Nothing, DocumentsWithReplacements)
