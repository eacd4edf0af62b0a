"""The second factor, a business that requires it, and a person's sign-ins."""

import re
import time
from functools import partial

import pyotp
import pytest

from tests.harness.callers import PASSWORD, Caller, sign_up, together
from tests.harness.connecting import consent, usual_app
from tests.harness.pages import Shown
from tests.harness.stack import Stack
from tests.harness.traces import tables_holding

FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0"


class Phone:
    """Sets a second factor up for a person."""

    def __init__(self, person):
        self.app = pyotp.parse_uri(person.post("/api/me/second-factor", {"password": PASSWORD})["uri"])
        self.first_code = self.app.now()
        confirmed = person.post("/api/me/second-factor/confirm", {"code": self.first_code})
        self.recovery_codes = confirmed["recoveryCodes"]

    def next_code(self):
        return self.app.at(time.time() + 30)


def sign_in(person, code=None, **options):
    body = {"email": person.email, "password": PASSWORD, "code": code}
    return Caller(person.url).send("POST", "/api/auth/signin", body, **options)


@pytest.fixture
def phone(owner):
    return Phone(owner)


def test_signing_in_takes_a_code_which_works_once(stack, owner, phone):
    refused = sign_in(owner)
    assert (refused.status_code, refused.json()["error"]["fields"][0]["field"]) == (401, "code")
    assert not refused.cookies
    assert sign_in(owner, phone.first_code).status_code == 401
    assert sign_in(owner, phone.app.at(time.time() + 300)).status_code == 401

    code = phone.next_code()
    tries = together(*[partial(sign_in, owner, f"{code[:3]} {code[3:]}")] * 4)

    assert sorted(each.status_code for each in tries) == [200, 401, 401, 401]
    recovery = phone.recovery_codes[0]
    assert tables_holding(stack, phone.app.secret, recovery, recovery.replace("-", "")) == set()


def test_a_recovery_code_works_once_and_new_ones_end_the_old(owner, phone):
    first, second, third, *_ = phone.recovery_codes

    assert [sign_in(owner, first.upper()).status_code for _ in range(2)] == [200, 401]
    assert owner.get("/api/me/account")["recoveryCodesLeft"] == 9
    new = owner.post("/api/me/second-factor/recovery-codes", {"password": PASSWORD, "code": second})

    assert [sign_in(owner, code).status_code for code in (third, new["recoveryCodes"][0])] == [401, 200]


def test_guessing_codes_is_throttled(owner, phone):
    assert [sign_in(owner, "not it").status_code for _ in range(11)] == [401] * 10 + [429]
    assert sign_in(owner, phone.next_code()).status_code == 429


def test_nothing_changes_until_the_first_code_and_then_other_sign_ins_end(owner):
    owner.post("/api/me/second-factor", {"password": "not my password"}, expect=403)
    app = pyotp.TOTP(owner.post("/api/me/second-factor", {"password": PASSWORD})["secret"])
    elsewhere = owner.but(cookies=sign_in(owner).cookies.get_dict())
    assert app.secret not in Shown(elsewhere, "settings/security").text
    elsewhere.post("/api/me/second-factor/confirm", {"code": app.now()}, expect=409)
    owner.post("/api/me/second-factor/confirm", {"code": "12345"}, expect=422)

    owner.post("/api/me/second-factor/confirm", {"code": app.now()})

    elsewhere.get("/api/me", expect=401)
    owner.post("/api/me/second-factor", {"password": PASSWORD}, expect=409)


def test_removing_it_takes_the_password_and_a_code(owner, phone):
    path, code = "/api/me/second-factor/remove", phone.recovery_codes[0]
    owner.post(path, {"password": PASSWORD, "code": "wrong"}, expect=403)
    owner.post(path, {"password": "wrong", "code": code}, expect=403)

    owner.post(path, {"password": PASSWORD, "code": code}, expect=204)

    assert sign_in(owner).ok


def test_a_password_reset_does_not_get_past_it_but_the_operator_can(stack, owner, phone):
    operator, visitor = Caller(owner.url, token=stack.operator_token), Caller(owner.url)
    token = operator.post("/ops/reset-links", {"email": owner.email})["token"]
    visitor.post("/api/auth/reset", {"token": token, "new": PASSWORD}, expect=401)

    Shown(visitor, f"/reset/{token}").submit("reset_password", {"new": PASSWORD, "code": phone.next_code()})
    assert visitor.get("/api/me/account")["secondFactor"]
    assert sign_in(owner).status_code == 401

    visitor.post("/ops/second-factor-removals", {"email": owner.email}, expect=401)
    assert stack.run("remove-second-factor", owner.email).returncode == 0
    assert sign_in(owner).ok
    visitor.get("/api/me", expect=401)
    operator.post("/ops/second-factor-removals", {"email": owner.email}, expect=409)


def test_a_business_that_requires_it_is_closed_to_an_admin_without_one(owner):
    admin, developer = owner.invite("admin"), owner.invite("developer")
    owner.put("/api/workspace/second-factor", {"required": True}, expect=409)
    Phone(owner)

    Shown(owner, "settings/security").submit("set_requirement").follow()

    assert [each["id"] for each in owner.get("/api/workspace/second-factor")["missing"]] == [admin.id]
    owner.events("workspace.require_second_factor")
    for caller in (admin, admin.but(workspace=None)):
        assert "second factor" in caller.get("/api/business", expect=403)["message"]
        caller.post("/api/keys", {"name": "A key", "access": "full"}, expect=403)
    for path in ("business", "settings", "connections", "settings/security"):
        assert Shown(admin, path).location == "/account/security"
    refused = consent(admin, usual_app(admin.url).asking())
    assert (refused.status_code, "requires a second factor" in refused.text) == (403, True)
    assert "You need a second factor to open Juniper Cafe" in Shown(admin, "/account/security").text
    admin.new_business("Their own").get("/api/business")

    developer.get("/api/business")
    owner.patch(f"/api/members/{developer.id}", {"role": "admin"})
    developer.get("/api/business", expect=403)

    Phone(admin)
    admin.get("/api/business")
    assert consent(admin, usual_app(admin.url).asking()).status_code == 303


def test_setting_up_and_signing_in_through_the_dashboard(owner):
    page = Shown(owner, "settings/security").submit("start", {"password": PASSWORD}).follow()
    app = pyotp.TOTP(re.search(r"[A-Z2-7]{32}", page.text)[0])
    assert 'class="segno"' in page.response.text
    page = page.submit("confirm", {"code": "0"})
    assert "not the app’s code" in page.text
    codes = re.findall(r"(?:\w{4}-){3}\w{4}", page.submit("confirm", {"code": app.now()}).text)
    assert len(codes) == 10

    visitor = Caller(owner.url)
    asked = Shown(visitor, "/signin?next=/account").submit(
        "sign_in", {"email": owner.email, "password": PASSWORD}
    )
    assert PASSWORD not in asked.response.text
    asked = asked.submit("enter_code", {"code": "000"})
    assert "That code is wrong" in asked.text
    assert "Sign in again" in asked.submit("enter_code", {"ticket": "made up", "code": codes[0]}).text
    visitor.get("/api/me", expect=401)
    assert asked.submit("enter_code", {"code": codes[0]}).location == "/account"
    visitor.get("/api/me")

    owner.post("/api/auth/password", {"current": PASSWORD, "new": PASSWORD + " 2"})
    assert "Sign in again" in asked.submit("enter_code", {"code": codes[1]}).text


def ask_for_code(person, held=None):
    typed = {"email": person.email, "password": PASSWORD} | (held or {})
    return Shown(Caller(person.url), "/signin?next=/account").submit("sign_in", typed)


def tap(page, code):
    """Sends the code from a browser that has seen no earlier reply, and so has no cookie."""
    page.caller = Caller(page.caller.url)
    return page.submit("enter_code", {"code": code})


def test_a_second_tap_on_the_code_gets_the_same_sign_in(owner, phone):
    asked, code = ask_for_code(owner), phone.next_code()

    first, second = tap(asked, code), tap(asked, code)

    assert (first.location, second.location) == ("/account", "/account")
    assert len(second.caller.get("/api/me/sign-ins")["signIns"]) == 2
    first.caller.get("/api/me", expect=401)
    assert "used already" in tap(ask_for_code(owner), code).text


def test_a_second_tap_on_the_code_keeps_the_form_that_was_waiting(owner, phone):
    asked = ask_for_code(owner, {"held.do": "change_name", "held.name": "Robin Reyes"})
    tap(asked, phone.recovery_codes[0])

    second = tap(asked, phone.recovery_codes[0])

    assert second.form("change_name")["name"] == "Robin Reyes"
    second.caller.get("/api/me")


@pytest.mark.parametrize(
    ("path", "body"),
    [("/api/auth/signout", {}), ("/api/auth/password", {"current": PASSWORD, "new": PASSWORD + " 2"})],
)
def test_the_code_sent_again_signs_nobody_in_after_a_sign_out_or_a_new_password(owner, phone, path, body):
    asked, code = ask_for_code(owner), phone.recovery_codes[0]
    tap(asked, code).caller.post(path, body)

    again = tap(asked, code)

    assert "signed you in already" in again.follow().text
    again.caller.get("/api/me", expect=401)


def test_a_person_sees_and_ends_their_own_sign_ins(owner):
    laptop = owner.but(cookies=sign_in(owner, headers={"User-Agent": FIREFOX}).cookies.get_dict())
    other, own = owner.get("/api/me/sign-ins")["signIns"]
    assert (other["device"], other["address"]) == ("Firefox on Windows", "127.0.0.1")
    assert (other["current"], own["current"]) == (False, True)
    sign_up(owner.url).delete(f"/api/me/sign-ins/{other['id']}", expect=404)

    Shown(owner, "settings/security").submit("end_sign_in").follow()
    laptop.get("/api/me", expect=401)

    tablet = owner.but(cookies=sign_in(owner).cookies.get_dict())
    Shown(tablet, "/account/security").submit("end_others").follow()
    owner.get("/api/me", expect=401)
    tablet.get("/api/me")


def test_a_backup_restores_to_a_working_second_factor_in_a_new_home_with_its_key(
    stack, owner, phone, servers, tmp_path
):
    assert stack.run("backup", tmp_path / "shop.backup").returncode == 0
    restored = Stack(servers=servers)
    try:
        result = restored.run(
            "restore", tmp_path / "shop.backup", "--sealing-key", stack.home / "sealing.key"
        )
        assert result.returncode == 0, result.stderr
        moved = owner.but(url=restored.start().url)

        assert [sign_in(moved, code).status_code for code in (None, phone.next_code())] == [401, 200]
    finally:
        restored.close()


def test_a_wrong_code_on_the_reset_page_keeps_the_new_password(stack, owner, phone):
    new = "another long enough password"
    token = Caller(stack.url, token=stack.operator_token).post("/ops/reset-links", {"email": owner.email})[
        "token"
    ]
    page = Shown(Caller(stack.url), f"/reset/{token}").submit(
        "reset_password", {"new": new, "code": "000000"}
    )
    page = page.submit("reset_password", {"code": "111111"})
    assert new not in page.response.text

    assert page.submit("reset_password", {"code": phone.next_code()}).status == 303
    Caller(stack.url).post(
        "/api/auth/signin", {"email": owner.email, "password": new, "code": phone.recovery_codes[0]}
    )
