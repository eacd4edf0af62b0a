import pickle
from datetime import date

import pytest
from markupsafe import Markup
from pydantic import TypeAdapter

from shoplore_common import i18n
from shoplore_common.errors import Problem
from shoplore_common.i18n import WITH_TEMPLATES, Template, _, join, ngettext
from shoplore_gateway import operations, translation

SENTENCES = join(
    _("On %(day)s, 5%% of %(names)s.", day=date(2027, 3, 1), names=["%(a)s", _("Bread"), "<b>"]),
    ngettext("%(count)s row", "%(count)s rows", 1200),
)


@pytest.mark.parametrize(
    ("accept_language", "chosen", "name"),
    [
        ("", None, "en_GB"),
        ("*", None, "en_GB"),
        ("ja,ko;q=0.8", None, "en_GB"),
        ("en-US,en;q=0.9,de;q=0.8", None, "en_US"),
        ("de-at, en;q=0.5", None, "de_AT"),
        ("en;q=0.3,IT;q=0.7", None, "it"),
        ("ca-ES,ca;q=0.9,es-ES;q=0.8", None, "es_ES"),
        ("es-419", None, "es"),
        ("de-JP", None, "de"),
        ("fr;q=0,nl;q=0.1", None, "nl"),
        ("fr;q=high,;;,pt-BR", None, "pt_BR"),
        ("en-US,de-CH;q=0.5", "de", "de_CH"),
        ("en-US", "it", "it"),
        ("nl-BE", "../../en", "nl_BE"),
    ],
)
def test_the_language_is_the_chosen_one_or_the_browsers(accept_language, chosen, name):
    assert translation.negotiate(accept_language, chosen) == name


def test_marked_text_is_english_text():
    assert SENTENCES == "On 1 Mar 2027, 5% of %(a)s, Bread and <b>. 1,200 rows"


async def test_numbers_days_and_lists_are_the_locales():
    german = await translation.load("de")
    assert german.write([1200, date(2027, 3, 1), "Brot"]) == "1.200, 1. März 2027 und Brot"


async def test_a_page_escapes_values_but_not_its_own_markup():
    english = await translation.load("en_GB")
    values = {"name": "<i>", "marked": _("See %(it)s", it="<u>"), "list": [Markup("<q>a</q>"), "<s>"]}
    written = english.write_html(Template("<b>%(name)s</b> %(marked)s %(list)s", values))
    assert written == "<b>&lt;i&gt;</b> See &lt;u&gt; <q>a</q> and &lt;s&gt;"


def through_a_reply(text):
    problem = Problem(code="invalid", message=text, fields=[])
    return Problem.model_validate_json(problem.model_dump_json(context=WITH_TEMPLATES)).message


@pytest.mark.parametrize(
    "carry",
    [through_a_reply, lambda text: i18n.load(i18n.dump(text)), lambda text: pickle.loads(pickle.dumps(text))],
)
async def test_a_template_survives_the_way_to_the_gateway(carry):
    pseudo = await translation.load("en_XA")
    carried = carry(SENTENCES.for_programs("Other words."))
    assert carried == "Other words."
    assert pseudo.write(carried) == "Öñ 1 Μαρ 2027, 5% öƒ %(a)s, Ɓŕéáð και <b>. 1.200 ŕöŵš"


def test_a_program_gets_the_text_alone():
    assert (
        Problem(code="invalid", message=SENTENCES, fields=[]).model_dump(mode="json")["message"] == SENTENCES
    )


def test_no_caller_can_send_a_template():
    def takes_templates(model):
        return repr(i18n._validate) in repr(TypeAdapter(model).core_schema)

    assert takes_templates(Problem)
    for operation in operations.ALL.values():
        operation.request.model_rebuild()
        assert not takes_templates(operation.request), operation.id
