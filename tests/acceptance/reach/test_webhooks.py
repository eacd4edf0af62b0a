"""Webhooks, against receivers of the test's own."""

import os
import signal

import pytest
import trustme
from standardwebhooks import Webhook, WebhookVerificationError

from shoplore_cli.probes import service_ready
from tests.harness.callers import sign_up
from tests.harness.pages import Shown
from tests.harness.receivers import server_tls
from tests.harness.servers import query
from tests.harness.stack import wait_until
from tests.harness.traces import tables_holding


def subscribe(owner, url, *actions):
    return owner.post("/api/webhooks", {"url": url, "actions": list(actions) or None}, expect=201)


def add_project(owner):
    return owner.post("/api/projects", {"name": "A site"})["id"]


def delivery_once(owner, webhook, **expected):
    def newest():
        listed = owner.get(f"/api/webhooks/{webhook['id']}/deliveries")["deliveries"]
        return listed and expected.items() <= listed[0].items() and listed[0]

    return wait_until(newest, f"a delivery with {expected}", 60)


def switched_off(owner, webhook):
    path = f"/api/webhooks/{webhook['id']}"
    return wait_until(lambda: owner.get(path)["offReason"], "the webhook to be switched off", 60)


def test_the_body_is_the_event_and_the_standard_library_verifies_it(
    reaching, owner, start_receiver, authority
):
    receiver = start_receiver(server_tls(authority))
    webhook = subscribe(owner, receiver.url, "business.confirm")
    owner.key().put("/api/business", {"sections": {"what": "A cafe"}})
    owner.post("/api/business/confirm")

    [call], [logged] = receiver.wait_for(), owner.events("business.confirm")

    del logged["actor"]["name"]
    assert Webhook(webhook["secret"]).verify(call.body, call.headers) == logged
    assert call.headers["webhook-id"] == logged["id"]
    with pytest.raises(WebhookVerificationError):
        Webhook(subscribe(owner, receiver.url, "key")["secret"]).verify(call.body, call.headers)
    assert delivery_once(owner, webhook, status="delivered")["responseStatus"] == 204
    assert webhook["secret"] not in str(owner.get("/api/webhooks"))
    assert tables_holding(reaching, webhook["secret"].removeprefix("whsec_")) == set()


def test_each_kind_of_new_review_item_is_sent_without_its_text(owner, receiver):
    owner.post("/api/memory/on", {"agree": True})
    subscribe(owner, receiver.url, "review")
    ai, fact = owner.key(facts=True), owner.add("A haircut costs $30.")

    ai.post("/api/questions", {"text": "Is a haircut cheaper on Mondays?"})
    ai.post(f"/api/facts/{fact['id']}/propose", {"text": "A haircut costs $32."})
    ai.add("A haircut costs $35.")

    calls = receiver.wait_for(3)
    assert {call.event["action"] for call in calls} == {"review.ask", "review.propose", "review.conflict"}
    assert not any(b"haircut" in call.body for call in calls)


def test_a_webhook_hears_only_its_own_business_from_when_it_was_made(owner, receiver):
    add_project(owner)
    subscribe(owner, receiver.url)
    neighbour = owner.new_business("Next door")
    add_project(neighbour)
    neighbour.events("project.create")

    mine = [add_project(owner) for _ in range(5)]

    assert [call.event["targetId"] for call in receiver.wait_for(5)] == mine


def test_a_failed_delivery_is_sent_again_under_the_same_id(owner, receiver):
    receiver.status = 500
    webhook = subscribe(owner, receiver.url, "project")
    add_project(owner)
    failed = delivery_once(owner, webhook, status="pending", failure="status", responseStatus=500)

    receiver.status = 200

    assert delivery_once(owner, webhook, status="delivered")["attempts"] >= 2
    assert {call.headers["webhook-id"] for call in receiver.calls} == {failed["id"]}


def test_no_redirect_is_followed(owner, receiver):
    receiver.status = 307
    webhook = subscribe(owner, receiver.url, "project")
    add_project(owner)

    delivery_once(owner, webhook, failure="status", responseStatus=307)

    assert {call.path for call in receiver.calls} == {"/hook"}


def test_an_untrusted_certificate_is_sent_nothing(owner, start_receiver):
    receiver = start_receiver(server_tls(trustme.CA()))
    webhook = subscribe(owner, receiver.url, "project")
    add_project(owner)

    delivery_once(owner, webhook, failure="tls")

    assert receiver.calls == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_is_refused_unless_its_range_is_allowed(stack, receiver, host):
    owner = sign_up(stack.url).new_business()
    webhook = subscribe(owner, receiver.url.replace("127.0.0.1", host), "project")
    add_project(owner)

    delivery_once(owner, webhook, failure="private_address")

    assert receiver.calls == []
    assert "private network" in Shown(owner, f"connections/webhooks/{webhook['id']}").text
    owner.delete(f"/api/webhooks/{webhook['id']}")


def test_a_webhook_that_keeps_failing_is_switched_off_and_catches_up_once_it_is_on(reaching, owner, receiver):
    receiver.status = 503
    webhook = subscribe(owner, receiver.url, "project")
    add_project(owner)
    delivery_once(owner, webhook, failure="status")

    three_days_on = "UPDATE webhook_deliveries SET attempts = 12, due_at = now() WHERE webhook_id = $1"
    query(reaching.database_url("activity-log"), three_days_on, webhook["id"])

    assert switched_off(owner, webhook) == "failing"
    assert owner.events("webhook.switch_off")[0]["actor"]["kind"] == "system"
    receiver.status = 200
    assert owner.patch(f"/api/webhooks/{webhook['id']}", {"enabled": True})["enabled"]
    delivery_once(owner, webhook, status="delivered")


def test_a_receiver_that_is_gone_is_switched_off_at_once(owner, receiver):
    receiver.status = 410
    webhook = subscribe(owner, receiver.url, "project")
    add_project(owner)

    assert switched_off(owner, webhook) == "gone"


def test_receivers_that_hang_hold_up_no_other(owner, start_receiver):
    hanging, healthy, neighbours = start_receiver(), start_receiver(), start_receiver()
    hanging.answering.clear()
    stuck = [subscribe(owner, hanging.url, "project") for _ in range(9)]
    subscribe(owner, healthy.url, "project")
    assert "10 webhooks" in owner.post("/api/webhooks", {"url": healthy.url}, expect=409)["message"]
    neighbour = owner.new_business("Next door")
    subscribe(neighbour, neighbours.url, "project")

    for _ in range(15):
        add_project(owner)
    hanging.wait_for(9)
    add_project(neighbour)

    neighbours.wait_for()
    healthy.wait_for(15)
    # Each holds one send at a time, and not one for each of its 15 events.
    assert len(hanging.calls) < 5 * len(stuck)
    owner.post("/api/workspace/delete", {"confirm": "DELETE"})


def test_killing_the_sender_and_the_log_loses_no_delivery(reaching, owner, receiver):
    receiver.answering.clear()
    webhook = subscribe(owner, receiver.url, "project")
    first = add_project(owner)
    receiver.wait_for()
    others = [add_project(owner) for _ in range(10)]

    killed = {name: reaching.pid(name) for name in ("gateway", "activity-log")}
    for pid in killed.values():
        os.kill(pid, signal.SIGKILL)
    receiver.answering.set()
    for name, pid in killed.items():
        wait_until(lambda: reaching.pid(name) != pid and service_ready(reaching.service_url(name)), name)  # noqa: B023

    # The first was never answered, so it must come again.
    wait_until(
        lambda: {call.event["targetId"] for call in receiver.calls[1:]} == {first, *others}, "all", 120
    )
    assert Webhook(webhook["secret"]).verify(receiver.calls[-1].body, receiver.calls[-1].headers)


def test_bad_input_is_refused_by_name(owner, receiver):
    host = receiver.url.removeprefix("http://")
    for url in ("", host, f"ftp://{host}", f"http://me:secret@{host}", "http://", "http://127.0.0.1:99999"):
        assert owner.post("/api/webhooks", {"url": url}, expect=422)["fields"][0]["field"] == "url"
    for actions in ([], ["business.confirmed"], "review"):
        error = owner.post("/api/webhooks", {"url": receiver.url, "actions": actions}, expect=422)
        assert error["fields"][0]["field"].startswith("actions")


def test_an_owner_manages_a_webhook_in_the_dashboard(owner, receiver):
    page = Shown(owner, "connections/webhooks")
    refused = page.submit("create", {"url": receiver.url, "actions": "Business.Confirm, nonsense"})
    assert (refused.status, refused.form("create")["url"]) == (422, receiver.url)
    assert "Give events such as business.confirm or review" in refused.text

    assert (
        "whsec_" in page.submit("create", {"url": receiver.url, "actions": "Business.Confirm, review"}).text
    )
    [webhook] = owner.get("/api/webhooks")["webhooks"]
    assert webhook["actions"] == ["business.confirm", "review"]
    page = Shown(owner, f"connections/webhooks/{webhook['id']}").submit("send_test").follow()
    assert receiver.wait_for()[0].event["action"] == "webhook.test"
    delivery_once(owner, webhook, status="delivered")

    page = page.submit("save", {"actions": ""}).follow().submit("switch_off").follow()
    assert "webhook.test delivered" in page.text
    assert owner.get("/api/webhooks")["webhooks"] == [
        webhook | {"actions": None, "enabled": False, "offReason": "paused"}
    ]
    assert "no webhooks yet" in page.submit("delete").follow().text
    assert "deleted a webhook" in Shown(owner, "activity").text


def test_a_removal_while_the_log_is_down_still_pauses_the_members_webhook(reaching, owner, start_receiver):
    admin, theirs, ours = owner.invite("admin"), start_receiver(), start_receiver()
    webhook = subscribe(admin, theirs.url, "member.remove", "project")
    subscribe(owner, ours.url, "project")

    os.kill(reaching.pid("activity-log"), signal.SIGKILL)
    owner.delete(f"/api/members/{admin.id}")
    add_project(owner)

    ours.wait_for()
    assert (switched_off(owner, webhook), theirs.calls) == ("paused", [])
