"""Authenticator codes and recovery codes, and the refusals that ask for one."""

import hmac
import re
import secrets
import time
from typing import Annotated

import pyotp
from pydantic import StrictBool

from shoplore_common.contracts.attribution import Person
from shoplore_common.contracts.base import Reply, Request, Text
from shoplore_common.errors import FieldProblem, Refusal
from shoplore_common.i18n import _
from shoplore_gateway.domain import tokens
from shoplore_gateway.domain.accounts import Password

_STEP_SECONDS = 30
_RECOVERY_CODES = 10
# Without 0, 1, l and o, which are misread on paper. Sixteen of these hold 80 bits.
_RECOVERY_ALPHABET = "23456789abcdefghijkmnpqrstuvwxyz"

Code = Annotated[str, Text(40)]


class CodeNeeded(Refusal):
    """The password was right, and the account has a second factor."""

    def __init__(self, ticket: str = "") -> None:
        message = _("Give the code from your authenticator app, or one of your recovery codes.")
        super().__init__("unauthenticated", message, fields=[FieldProblem(field="code", message=message)])
        # Stands in for the password on the dashboard's second step.
        self.ticket = ticket


class SecondFactorRequired(Refusal):
    def __init__(self, origin: str) -> None:
        super().__init__(
            "forbidden",
            _(
                "This business requires a second factor of its owners and admins. "
                "Set yours up at %(url)s, then try again.",
                url=origin + "/account/security",
            ),
        )


class StartSetup(Request):
    password: Password


class Setup(Reply):
    secret: str
    """In base 32, for typing into an authenticator app."""
    uri: str
    """The `otpauth://` address to show as a QR code."""


class FirstCode(Request):
    code: Code


class PasswordAndCode(Request):
    password: Password
    code: Code
    """From the authenticator app, or a recovery code."""


class RecoveryCodes(Reply):
    recovery_codes: list[str]
    """Each works once in place of the app's code. They are shown only here."""


class RequirementChange(Request):
    required: StrictBool


class Requirement(Reply):
    required: bool
    missing: list[Person]
    """The owners and admins who have no second factor."""


def new_secret() -> str:
    return pyotp.random_base32()


def setup_for(secret: str, email: str) -> Setup:
    return Setup(secret=secret, uri=pyotp.TOTP(secret).provisioning_uri(email, issuer_name="Shoplore"))


def matching_step(secret: str, code: str) -> int | None:
    """Returns the time step whose code this is, allowing for a clock that is one step out either way."""
    now, typed = int(time.time()) // _STEP_SECONDS, _normalize(code).encode()
    for step in (now + 1, now, now - 1):
        if hmac.compare_digest(pyotp.TOTP(secret).generate_otp(step).encode(), typed):
            return step
    return None


def new_recovery_codes() -> list[str]:
    def group() -> str:
        return "".join(secrets.choice(_RECOVERY_ALPHABET) for _letter in range(4))

    return ["-".join(group() for _group in range(4)) for _code in range(_RECOVERY_CODES)]


def recovery_digest(code: str) -> bytes:
    return tokens.digest(_normalize(code))


def _normalize(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()
