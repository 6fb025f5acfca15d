"""The report in Chromium, against the warehouse's own numbers."""

import random
from collections import Counter

import pytest

from harness.folders import Folder
from harness.workloads import Workload
from tests.browser import browser  # noqa: F401
from tests.report.conftest import BAD, GOOD, SECRET, cells, opened, report_of, write_rows

pytestmark = pytest.mark.slow

# ruff: noqa: F811

WHERE = "model_version = 'prompt-2' AND reference_version = 'v2' AND split = 'test'"


@pytest.fixture(scope="module")
def housing(example):
    return example("housing")


@pytest.fixture(scope="module")
def loaded(browser, housing):
    with opened(browser, report_of(housing)) as page:
        yield page


@pytest.fixture
def page(loaded):
    for name, value in {"reference": "v2", "split": "test", "model": "prompt-1"}.items():
        loaded.select_option(f"#{name}", value)
    loaded.click("#leaderboard >> text=prompt-2")
    return loaded


def test_the_verdict_is_in_plain_sentences(page, housing):
    (card,) = housing.query(f"FROM scorecard WHERE {WHERE.replace('prompt-2', 'prompt-1')}")
    text = page.inner_text("#verdict")
    assert "prompt-1 leads on expected cost." in text
    assert "prompt-2 has higher strict accuracy than prompt-1" in text
    assert f"{card['tp'] + card['fp']} alerts to review, {card['fn']} misses to tolerate" in text
    assert "The rubric was frozen" in text
    cost, low, high = (card[f"expected_cost{end}"] for end in ("", "_low", "_high"))
    first = cells(page, "#leaderboard tbody tr")[0]
    assert first[:3] == ["1", "prompt-1", f"{cost:.3f} {low:.3f}–{high:.3f}"]


def test_every_choice_shows_its_own_scorecard(page, housing):
    for card in housing.query("FROM scorecard"):
        page.select_option("#reference", card["reference_version"])
        page.select_option("#split", card["split"])
        page.select_option("#model", card["model_version"])
        value, low, high = (100 * card[f"strict_accuracy{end}"] for end in ("", "_low", "_high"))
        shown = page.inner_text("#traffic [data-metric=strict_accuracy] .figure")
        assert shown == f"{value:.1f}% {low:.1f}–{high:.1f}%"
        counts = page.locator(".four b").all_inner_texts()
        assert counts == [f"{card[name]:,}" for name in ("tp", "fn", "fp", "tn")]


def test_groups_and_the_parts_of_the_cost(page, housing):
    groups = {row[0]: row for row in cells(page, "#groups tr")}
    for row in housing.query(
        f"FROM metrics WHERE {WHERE} AND weighting = 'traffic' AND metric = 'strict_accuracy' "
        "AND slice IN ('county', 'difficulty')"
    ):
        _, items, units, figure, *_ = groups[row["slice_value"]]
        assert (items, units) == (f"{row['n_items']:,}", str(row["n_units"]))
        assert figure.startswith(f"{row['value']:.1%} ")
    items = housing.query(f"FROM outcomes WHERE {WHERE}")
    crossed = [item for item in items if item["outcome"] == "cross_bucket"]
    part = sum(i["cost"] * i["weight"] for i in crossed) / sum(i["weight"] for i in items)
    name, n, cost, *_ = cells(page, "#cost tr.kind")[0]
    assert name.startswith("Wrong bucket")
    assert (int(n), float(cost)) == (len(crossed), pytest.approx(part, abs=0.005))


def test_the_matrix_lists_a_cells_items_by_mouse_and_by_keyboard(page, housing):
    items = housing.query(f"FROM outcomes WHERE {WHERE} ORDER BY cost DESC, item_id")
    counts = Counter(f"{item['reference']} → {item['predicted']}" for item in items)
    labels = page.eval_on_selector_all(".matrix button", "all => all.map(b => b.ariaLabel)")
    assert sorted(labels) == sorted(f"{name}: {n:,}" for name, n in counts.items())
    assert page.get_attribute("[title='townhome → single_family']", "class") == "harmless"

    def holds(reference, predicted):
        own = [
            i["item_id"]
            for i in items
            if (i["reference"], i["predicted"]) == (reference, predicted)
        ]
        return [row[1] for row in cells(page, "[data-cell-items] tbody tr")] == own[:10]

    page.click(".costly[title='multifamily → townhome']")
    assert holds("multifamily", "townhome")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    assert holds("townhome", "townhome")


def test_the_queue_is_the_head_of_failures_and_can_be_searched(page, housing):
    failures = housing.query(f"FROM failures WHERE {WHERE} ORDER BY rank")

    def shown():
        return [(int(row[0]), row[1]) for row in cells(page, "#failures tbody tr")]

    def places(rows):
        return [(row["rank"], row["item_id"]) for row in rows]

    page.click("#failures >> text=Show more")
    assert shown() == places(failures[:60])
    page.select_option("#failures [name=outcome]", "Confident guess")
    assert shown() == places(f for f in failures if f["outcome"] == "confident_guess")[:10]
    page.select_option("#failures [name=outcome]", "All")
    page.fill("#failures [type=search]", failures[300]["item_id"].lower())
    assert shown() == places([failures[300]])
    page.uncheck("#failures label:has-text('Confidence') input")
    assert "Confidence" not in page.inner_text("#failures thead")


def test_the_comparison_agrees_with_compare(page, housing):
    found = housing.json("compare", "prompt-1", "prompt-2", "--items")
    changes = Counter(item["change"] for item in found["items"])
    text = page.inner_text("#comparison")
    assert f"Fixed {changes['fixed']} items" in text
    assert f"Broke {changes['broke']} items" in text
    (recall,) = (
        row
        for row in found["differences"]
        if row["metric"] == "bucket_recall" and row["class"] == "rental"
    )
    ((*_, difference, _, verdict),) = cells(page, "#comparison [data-metric=recall]")
    assert difference.startswith(f"{recall['difference']:+.1%} ")
    assert recall["verdict"] in verdict
    tipping = sorted(float(row[2]) for row in cells(page, "[aria-label='Tipping points'] tbody tr"))
    assert tipping == pytest.approx(sorted(p["value"] for p in found["tipping_points"]), rel=0.005)
    page.wait_for_selector("#ranking [aria-label*='prompt-2 is level at']")
    for i in range(page.locator("#ranking option").count()):
        page.select_option("#ranking select", index=i)
        page.wait_for_selector("[data-switch] > div:not([hidden]) svg .mark-line")


def test_it_fits_a_phone_and_prints_light(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    verdict = page.locator("#comparison .tag").first.bounding_box()
    assert verdict["x"] + verdict["width"] < 375
    paper = "getComputedStyle(document.body).backgroundColor"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) != "rgb(255, 255, 255)"
    page.wait_for_selector("#scores svg")
    assert page.locator("#scores .role-mark [stroke=black]").count() == 0
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    page.emulate_media(media="screen", color_scheme="light")
    page.set_viewport_size({"width": 1400, "height": 900})


def test_markup_stays_text_and_doubts_show(browser, awkward, tmp_path):
    awkward.cli("report", "--column", "Text", "--output", tmp_path / "with text.html")
    with opened(browser, tmp_path / "with text.html") as page:
        assert page.inner_text("h1") == BAD
        assert "<!--<script>\\x1b[31mred is the only" in page.inner_text("#verdict")
        assert "<i>\\x1b[2J{{ 7 * 7 }}" in page.inner_text("#groups")
        page.locator(".matrix .costly").first.click()
        first = cells(page, "[data-cell-items] tbody tr")[0]
        assert first[1].startswith("<u>-")
        assert (first[2], first[3], first[-1]) == (GOOD, BAD, f"{SECRET} {BAD}")
        page.wait_for_function("() => document.querySelectorAll('#trends svg').length == 2")
        assert page.locator("main img, main u").count() == 0

        assert "The rubric is a draft" in page.inner_text("#verdict")
        assert "6 test items" in page.inner_text("#verdict")
        assert page.locator("#groups .strip.weak").count()
        assert "predictions/torn.csv" in page.inner_text("#checks")
        assert page.locator(".is-stale").count() == 0
        page.select_option("#model", "torn")
        assert "Stale." in page.inner_text(".is-stale .banner")


def test_a_tuned_threshold_is_marked_and_an_undefined_figure_explained(browser, folder):
    folder.write(
        "rubric.yaml",
        "version: 1\nlabels: [ok, bad]\npositive: bad\n"
        "threshold: {objective: max_f1}\ncosts: {cross_bucket: 1}",
    )
    draw = random.Random(1)
    labels = draw.choices(["ok", "bad"], k=300)
    write_rows(
        folder,
        "references/v1.csv",
        "item_id label split",
        [(i, label, "validation") for i, label in enumerate(labels)],
    )
    write_rows(
        folder,
        "predictions/m.csv",
        "item_id label score",
        [(i, "ok", draw.gauss(label == "bad", 1)) for i, label in enumerate(labels)],
    )
    folder.cli("run")
    (rule,) = folder.query("FROM thresholds")
    with opened(browser, report_of(folder)) as page:
        page.wait_for_selector("#scores svg >> text=chosen")
        assert (
            f"At {rule['threshold']:.6g}, m+tuned leaves {rule['n_alerts']} alerts"
            in page.inner_text("#scores")
        )
        page.select_option("#model", "m")
        assert "the class was never predicted" in page.inner_text(
            "#traffic [data-metric=precision]"
        )


def test_a_thousand_classes_are_capped_and_say_so(browser, tmp_path):
    folder = Folder(Workload(20_000, n_classes=1000, n_groups=2).write(tmp_path / "wide"))
    folder.cli("run")
    assert report_of(folder).stat().st_size < 1_200_000
    ((n_failures,),) = (row.values() for row in folder.query("SELECT count(*) FROM failures"))
    with opened(browser, report_of(folder)) as page:
        assert "Showing the 20 labels of 1,000" in page.inner_text("#confusion")
        assert f"The first 500 of {n_failures:,} failures" in page.inner_text("#failures")


def test_llmbars_65_models_all_fit(browser, real):
    folder = real("llmbar")
    folder.cli("run")
    folder.cli("irt", "--kind", "1pl")
    assert report_of(folder).stat().st_size < 5_000_000
    (worst,) = folder.query("FROM scorecard ORDER BY strict_accuracy LIMIT 1")
    with opened(browser, report_of(folder)) as page:
        page.click("#leaderboard >> text=Show 55 more")
        page.get_by_role("button", name=worst["model_version"], exact=True).click()
        shown = page.inner_text("#traffic [data-metric=strict_accuracy] .figure b")
        assert shown == f"{worst['strict_accuracy']:.1%}"
        page.click("#leaderboard >> text=Show fewer")
        last = page.locator("#leaderboard tbody tr:visible").last.inner_text().split()
        assert last[:2] == ["65", worst["model_version"]]

        (suspect,) = folder.query("FROM suspect_labels WHERE rank = 1")
        assert cells(page, "[aria-label='Suspect labels'] tbody tr")[0][0] == suspect["item_id"]
        groups = {row[0]: row[1:] for row in cells(page, "[aria-label='Difficulty groups'] tr")}
        assert groups["group: adversarial against routine"][2:] == [
            "-30.4% -34.7 to -26.0%",
            "✓ confirmed",
        ]
        page.wait_for_selector("#irt svg .mark-rect")
        (hardest,) = folder.query("SELECT max(difficulty) AS value FROM irt_items")
        assert cells(page, "#irt tbody tr")[0][2].startswith(f"{hardest['value']:.2f} ")
        assert page.locator("#checks tbody tr:visible").count() == 8
