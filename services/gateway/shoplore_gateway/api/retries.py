"""`Idempotency-Key`: a POST that is sent again does nothing again, and gets the first reply."""

import json
import re
from datetime import timedelta
from typing import Any

from shoplore_common.contracts.base import Reply
from shoplore_common.errors import Refusal
from shoplore_common.idempotency import HEADER, AlreadyDone, Attempt, Key, Outcome, digest
from shoplore_gateway.actions.throttle import Throttle
from shoplore_gateway.domain import policy
from shoplore_gateway.domain.files import Upload
from shoplore_gateway.operations.base import AnyOperation
from shoplore_gateway.runtime.context import Context

_KEY = re.compile(r"[ -~]{1,255}")
# A repeat tells its sender whether the body is the same, which must not become a way to guess a password.
_PASSWORD_REPEATS = Throttle("repeat", max_attempts=10, window=timedelta(minutes=15), per_address=False)
_PASSWORD_FIELDS = {"password", "current", "new"}
# A reply with one of these fields is never saved.
_SECRET_FIELDS = {"token", "secret", "session", "recovery_codes"}


async def run_once(
    context: Context, operation: AnyOperation, arguments: dict[str, Any], given_key: str
) -> tuple[Reply, bool]:
    """Runs the operation, unless this caller has already with this key. Also returns whether they had."""
    key = _key(context, operation, arguments, given_key)
    if operation.request.model_fields.keys() & _PASSWORD_FIELDS:
        await _PASSWORD_REPEATS.count(context, key.digest.hex())

    # A back end knows only its own keys. This mark refuses a key that is used again for another route.
    mark = Attempt(context.database, key.for_step("used"))
    is_marked = await _is_saved(mark)
    attempt = Attempt(context.database, key)
    try:
        reply = await attempt.run(lambda: operation(context, arguments), lambda done: Outcome.of(done, key))
    except AlreadyDone as done:
        if done.outcome.reply is None:
            raise _reply_not_kept(key, done.outcome) from None
        return operation.reply.model_validate_json(done.outcome.reply), True
    if not (is_marked or attempt.has_written):
        await mark.remember(Outcome())
    return reply, attempt.was_replayed


def _key(context: Context, operation: AnyOperation, arguments: dict[str, Any], given_key: str) -> Key:
    if not _KEY.fullmatch(given_key):
        raise Refusal.of_field(HEADER, "Use 1 to 255 printable ASCII characters, such as a UUID.")
    # Every digest is keyed with a secret that is not in the database, so guesses cannot be checked there.
    secret = context.gateway.settings.operator_token.get_secret_value()
    workspace = context.workspace.id if policy.needs_workspace(operation.permission) else None
    actor = context.actor if context.optional_principal else None
    caller = actor.id if actor else context.client_address
    may_see = (actor.clearance, actor.is_owner_or_admin, actor.sections) if actor and workspace else None
    # A file is added to the fingerprint by the back end that reads it.
    is_upload = issubclass(operation.request, Upload)
    plain = {name: value for name, value in arguments.items() if not (is_upload and name == "body")}
    return Key(
        digest=digest(secret, caller, workspace, given_key),
        fingerprint=digest(secret, "fingerprint", caller, given_key, operation.id, _canonical(plain)),
        audience=digest(secret, may_see),
        keeps_reply=not operation.reply.model_fields.keys() & _SECRET_FIELDS,
        workspace=workspace,
    )


async def _is_saved(mark: Attempt) -> bool:
    try:
        await mark.refuse_repeat()
    except AlreadyDone:
        return True
    return False


def _reply_not_kept(key: Key, outcome: Outcome) -> Refusal:
    about = f" It made or changed {outcome.subject}." if outcome.subject else ""
    why = (
        "Its reply is no longer kept, as happens when something is erased or hidden."
        if key.keeps_reply
        else "Its secret was in the first reply, and cannot be given again."
    )
    return Refusal("conflict", f"That request was done already, and is not done again.{about} {why}")


def _canonical(arguments: dict[str, Any]) -> str:
    """The same text for the same JSON, whatever its spacing and the order of its keys."""
    try:
        return json.dumps(arguments, sort_keys=True)
    except RecursionError:
        raise Refusal("bad_request", "The body is too deeply nested.") from None
