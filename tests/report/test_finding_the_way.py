"""The address, the keyboard, cut lists and the history, in a browser."""

import json
import shlex

import pytest

from tests.browser import browser  # noqa: F401
from tests.loop import sheet
from tests.loop.conftest import played  # noqa: F401
from tests.report.conftest import opened, report_of

pytestmark = pytest.mark.slow

# The headers in which some word lies on two lines.
BROKEN_HEADERS = """() => [...document.querySelectorAll(
    'thead th, .heading th, h2, h3, h4')].filter((head) => {
    const texts = document.createTreeWalker(head, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\w+(-\\d+)?/g)) {
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) return true;
    }
}).map((head) => head.textContent)"""


def wait_until_in_view(page, selector):
    page.wait_for_function(
        """(selector) => {
            const { top } = document.querySelector(selector).getBoundingClientRect();
            return top >= 0 && top < innerHeight - 40;
        }""",
        arg=selector,
    )


def has_focus(page, selector):
    return page.evaluate("(selector) => document.activeElement.matches(selector)", selector)


def test_a_reload_keeps_the_choice_and_the_section(browser, example):  # noqa: F811
    with opened(browser, report_of(example("housing"))) as page:
        choice = {"reference": "v1", "split": "validation", "model": "prompt-2"}
        for name, value in choice.items():
            page.select_option(f"#{name}", value)
        page.press("nav >> text=Failures", "Enter")
        page.wait_for_url("**/*section=failures")
        assert has_focus(page, "#failures h2")
        page.reload()
        wait_until_in_view(page, "#failures h2")
        assert {name: page.input_value(f"#{name}") for name in choice} == choice

        page.goto(report_of(example("housing")).as_uri() + "#model=gone&split=test&section=x")
        page.wait_for_function("() => document.getElementById('split').value == 'test'")
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate(BROKEN_HEADERS) == []


def test_a_cut_list_gives_a_command_that_lists_it_all(browser, example, tmp_path):  # noqa: F811
    housing = example("housing")

    def listed(page, within):
        words = shlex.split(page.inner_text(f"{within} .command"))
        return json.loads(housing.cli(*words[1:], "--format", "json").stdout)

    with opened(browser, report_of(housing)) as page:
        cell = "[title='townhome → townhome']"
        page.press(cell, "Enter")
        wait_until_in_view(page, "[data-cell-items] tbody tr:last-child")
        assert has_focus(page, "[data-cell-items] h3")
        assert f"{len(listed(page, '#confusion')):,}" == page.inner_text(cell)
        page.keyboard.press("Escape")
        assert has_focus(page, cell)

        page.select_option("#failures [name=outcome]", "Confident guess")
        n_guesses = page.inner_text("#traffic [data-metric=confident_guess_rate] p:last-child b")
        assert page.inner_text("#failures h3").startswith(
            f"Outcome: Confident guess ({n_guesses.split()[0]} of "
        )
        model = page.input_value("#model")

    housing.cli("report", "--model", model, "-o", tmp_path / "one.html")
    with opened(browser, tmp_path / "one.html") as page:
        assert page.inner_text("#failures .about").startswith("All ")


def test_the_history_is_drawn(browser, played):  # noqa: F811
    days = sheet.days()
    with opened(browser, report_of(played[0])) as page:
        page.wait_for_function("() => document.querySelectorAll('#trends svg').length == 2")
        lines = page.locator("#trends tbody tr").all_inner_texts()[::-1]
        for line, day in zip(lines, days, strict=True):
            assert f"{sheet.accuracy(days[-1].gold, day.said):.1%}" in line
            assert day.note in line
        tips = page.locator("#trends .mark-symbol path").evaluate_all(
            "(marks) => marks.map((mark) => mark.__data__?.datum?.tip)"
        )
        first = sheet.accuracy(days[0].gold, days[0].said)
        assert f"Revision 1, as first published: {first:.1%}" in tips
