"""A back end answers only a fresh token that the gateway made for it."""

import secrets
import time
from types import SimpleNamespace

import jwt
import pytest

from shoplore_common import identity
from shoplore_common.contracts import business
from tests.harness.in_process import KEY, OPERATOR_TOKEN, new_owner


def claims(**changes):
    genuine = identity.mint(new_owner(), "business-memory", KEY)
    return jwt.decode(genuine, options={"verify_signature": False}) | changes


def without(name):
    return {claim: value for claim, value in claims().items() if claim != name}


async def status(client, token):
    return (await client.post(business.READ.path, headers={"Authorization": f"Bearer {token}"})).status


async def test_a_genuine_token_is_answered_and_lasts_half_a_minute_at_most(client):
    assert await status(client, jwt.encode(claims(), KEY)) == 200
    assert claims()["exp"] <= time.time() + 30


WRONG = {
    "expired": lambda: jwt.encode(claims(exp=int(time.time()) - 1), KEY),
    "another audience": lambda: jwt.encode(claims(aud="fact-memory"), KEY),
    "another issuer": lambda: jwt.encode(claims(iss="fact-memory"), KEY),
    "another key": lambda: jwt.encode(claims(), secrets.token_hex(32)),
    "another algorithm": lambda: jwt.encode(claims(), KEY, "HS512"),
    "unsigned": lambda: jwt.encode(claims(), None, "none"),
    "an unknown kind of actor": lambda: jwt.encode(claims(actor=claims()["actor"] | {"kind": "root"}), KEY),
    "the operator's": lambda: OPERATOR_TOKEN,
    "not a token": lambda: "é.é.é",
    "empty": lambda: "",
}


@pytest.mark.parametrize("which", WRONG)
async def test_a_wrong_token_is_refused(client, which):
    assert await status(client, WRONG[which]()) == 401


@pytest.mark.parametrize("claim", ["exp", "aud", "iss", "workspace", "actor"])
async def test_every_claim_is_required(client, claim):
    assert await status(client, jwt.encode(without(claim), KEY)) == 401


async def test_a_token_that_was_accepted_still_expires(client, monkeypatch):
    token = jwt.encode(claims(), KEY)
    assert await status(client, token) == 200
    monkeypatch.setattr(identity, "time", SimpleNamespace(time=lambda: time.time() + 31))
    assert await status(client, token) == 401
