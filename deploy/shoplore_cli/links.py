"""One-time links, which the gateway makes for whoever holds the operator token."""

import json
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from typing import Self
from urllib.error import HTTPError

from shoplore_cli.home import Home
from shoplore_cli.ports import LOOPBACK, local_url
from shoplore_cli.probes import direct
from shoplore_cli.problem import Problem
from shoplore_cli.services import Service, operator_settings


@dataclass(frozen=True)
class Gateway:
    url: str
    operator_token: str

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Self:
        url = local_url(settings.get("SHOPLORE_HOST", LOOPBACK), settings["SHOPLORE_PORT"])
        return cls(url, settings["SHOPLORE_OPERATOR_TOKEN"])

    @classmethod
    def find(cls, home: Home) -> Self:
        """The home's gateway or, in a container with no home, the one that the environment describes."""
        if part := home.running_parts().get(Service.GATEWAY):
            return cls.from_settings(part.settings)
        settings = operator_settings()
        if {"SHOPLORE_PORT", "SHOPLORE_OPERATOR_TOKEN"} <= settings.keys():
            return cls.from_settings(settings)
        raise Problem(f"Shoplore is not running in {home.path}: start it with `shoplore up`, or give --home.")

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
        raise Problem("No account has that email address.")

    def _link(self, path: str, body: dict[str, object], none_on: HTTPStatus | None = None) -> str | None:
        headers = {"Authorization": f"Bearer {self.operator_token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), headers)
        try:
            with direct.open(request, timeout=30) as reply:
                return str(json.load(reply)["url"])
        except HTTPError as refusal:
            if refusal.code == none_on:
                return None
            advice = {
                HTTPStatus.UNAUTHORIZED: "check SHOPLORE_OPERATOR_TOKEN",
                HTTPStatus.UNPROCESSABLE_ENTITY: "check what you typed",
            }.get(HTTPStatus(refusal.code), "see `shoplore status`")
            raise Problem(f"The gateway answered {refusal.code} {refusal.reason}: {advice}.") from None
        except (OSError, HTTPException):
            raise Problem(f"The gateway at {self.url} does not answer: see `shoplore status`.") from None
