"""A client for the gateway's `/ops` routes, which need the operator token."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Self

from shoplore_cli.api_client import ApiClient, ApiError
from shoplore_cli.errors import CommandError
from shoplore_cli.home import Home
from shoplore_cli.ports import LOOPBACK, local_url
from shoplore_cli.services import Service, operator_settings

_NO_SUCH_ACCOUNT = "No account has that email address."


def gateway_settings(home: Home) -> dict[str, str]:
    """The variables of the home's running gateway or, in a container with no home, the environment's."""
    if part := home.running_parts().get(Service.GATEWAY):
        return part.settings
    settings = operator_settings()
    if {"SHOPLORE_PORT", "SHOPLORE_OPERATOR_TOKEN"} <= settings.keys():
        return settings
    raise CommandError(
        f"Shoplore is not running in {home.path}: start it with `shoplore up`, or give --home."
    )


@dataclass(frozen=True)
class OperatorClient:
    url: str
    operator_token: str

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Self:
        url = local_url(settings.get("SHOPLORE_HOST", LOOPBACK), settings["SHOPLORE_PORT"])
        return cls(url, settings["SHOPLORE_OPERATOR_TOKEN"])

    @classmethod
    def find(cls, home: Home) -> Self:
        return cls.from_settings(gateway_settings(home))

    def first_invite(self) -> str | None:
        """A link for the first account, or None if there is one already."""
        return self._link("/ops/invites", {"onlyFirst": True}, none_on=HTTPStatus.CONFLICT)

    def invite(self) -> str:
        link = self._link("/ops/invites", {"onlyFirst": False})
        assert link
        return link

    def reset_link(self, email: str) -> str:
        if link := self._link("/ops/reset-links", {"email": email}, none_on=HTTPStatus.NOT_FOUND):
            return link
        raise CommandError(_NO_SUCH_ACCOUNT)

    def remove_second_factor(self, email: str) -> None:
        try:
            self._send("POST /ops/second-factor-removals", {"email": email})
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                raise CommandError(_NO_SUCH_ACCOUNT) from None
            raise

    def mail_refusals(self) -> dict[str, int]:
        """How many waiting mails got each of the mail server's replies."""
        return dict(self._send("GET /ops/mail")["refusals"])

    def is_healthy(self) -> bool:
        try:
            return bool(self._send("GET /ops/health")["ready"])
        except CommandError:
            return False

    def _link(self, path: str, body: dict[str, object], none_on: HTTPStatus | None = None) -> str | None:
        try:
            return str(self._send(f"POST {path}", body)["url"])
        except ApiError as error:
            if error.status == none_on:
                return None
            raise

    def _send(self, route: str, body: object = None) -> Any:
        try:
            return ApiClient(self.url).with_token(self.operator_token).send(route, body, timeout=30)
        except ApiError as error:
            if error.status == HTTPStatus.UNAUTHORIZED:
                raise CommandError("The gateway refuses the token: check SHOPLORE_OPERATOR_TOKEN.") from None
            raise
