"""Documents that follow a web address. The gateway keeps the address and fetches it."""

from datetime import datetime
from typing import Annotated, Literal

from shoplore_common.contracts.base import ById, Call, Nothing, Reply, Request, Text
from shoplore_common.contracts.page_lines import Draft
from shoplore_common.i18n import Phrase

Follow = Literal["page", "site"]
WebAddress = Annotated[str, Text(2000)]


class Following(Reply):
    host: str
    """The rest of the address is never given, since that of a calendar or a shared sheet is a secret."""
    follow: Follow
    auto_apply: bool
    fetched_at: datetime
    """When it was last tried."""
    failing_since: datetime | None
    """Since when every fetch has failed, wholly or for some pages."""
    failure: Phrase | None


class FollowingChange(ById):
    auto_apply: bool
    """Applies changes without asking, unless much is removed, a row is doubtful or names appear."""


class Website(Request):
    url: WebAddress


# Its body is a `SiteArchive`.
DRAFT_FROM_SITE = Call("fact-memory", "/page/draft-from-site", Nothing, Draft, timeout=200)
