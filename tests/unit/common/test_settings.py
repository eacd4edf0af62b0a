import os
import secrets

import pytest

from shoplore_common.errors import StartupError
from shoplore_common.settings import BackEndSettings, load
from shoplore_gateway.settings import GatewaySettings

BACK_ENDS = ["BUSINESS_MEMORY", "FACT_MEMORY", "ACTIVITY_LOG"]
SECRETS = [
    (BackEndSettings, "SHOPLORE_SERVICE_KEY"),
    (BackEndSettings, "SHOPLORE_OPERATOR_TOKEN"),
    (GatewaySettings, "SHOPLORE_OPERATOR_TOKEN"),
    *((GatewaySettings, f"SHOPLORE_{name}_KEY") for name in BACK_ENDS),
]


@pytest.fixture
def environment(monkeypatch):
    good = {name: secrets.token_hex(32) for _, name in SECRETS}
    good |= {f"SHOPLORE_{name}_URL": "http://back-end.invalid" for name in BACK_ENDS}
    good["SHOPLORE_DATABASE_URL"] = "postgresql://shoplore:hunter2@database.invalid/shoplore"
    good["SHOPLORE_REDIS_URL"] = "redis://:hunter2@redis.invalid"
    monkeypatch.setattr(os, "environ", good)
    return good


@pytest.mark.parametrize(("kind", "name"), SECRETS)
@pytest.mark.parametrize("value", [None, "", "hunter2", "hunter2" * 10], ids=repr)
def test_a_missing_or_weak_secret_is_named_and_not_repeated(environment, kind, name, value):
    del environment[name]
    environment |= {} if value is None else {name: value}

    with pytest.raises(StartupError, match=f"^{name} is (not set|wrong)") as refused:
        load(kind)

    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SHOPLORE_DATABASE_URL", "mysql://shoplore:hunter2@database.invalid"),
        ("SHOPLORE_PUBLIC_URL", "shop.example"),
        ("SHOPLORE_TRUSTED_PROXIES", "the proxy"),
        ("SHOPLORE_SIGNUP", "yes"),
        ("SHOPLORE_RATE_LIMIT", "-1"),
    ],
)
def test_a_wrong_setting_is_named(environment, name, value):
    environment[name] = value
    with pytest.raises(StartupError, match=f"^{name} is wrong") as refused:
        load(GatewaySettings)
    assert value not in str(refused.value)


def test_sign_up_is_closed_and_no_proxy_is_trusted_unless_the_operator_says_so(environment):
    settings = load(GatewaySettings)
    assert (settings.signup, settings.trusted_proxies, settings.host) == ("invite", [], "127.0.0.1")


@pytest.mark.parametrize("kind", [BackEndSettings, GatewaySettings])
def test_printed_settings_hold_no_secret(environment, kind):
    printed = repr(load(kind))
    assert "hunter2" not in printed
    assert not any(environment[name] in printed for _, name in SECRETS)
