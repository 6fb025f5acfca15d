"""A verdict from the cache is the one that Great Expectations would give."""

import subprocess
import sys

import pytest

from fourcounts.expectations import suites
from tests.support import pets

ROWS = [{"label": "tabby"}, {"label": "poodle"}, {"label": "siamese"}]
CATS = {"labels": ["tabby", "siamese"]}


@pytest.fixture
def judge(empty_cache, monkeypatch):
    """Gives a new process's verdict, and whether Great Expectations was asked for it."""
    calls, validate = [], suites.validate
    monkeypatch.setattr(suites, "validate", lambda *given: calls.append(1) or validate(*given))

    def run(rows=ROWS, parameters=CATS):
        calls.clear()
        suites.verdict.cache_clear()
        return suites.unexpected("reference_labels", rows, parameters), bool(calls)

    return run


def test_a_verdict_holds_for_its_table_its_parameters_and_its_release(judge, monkeypatch):
    for is_new in (True, False):
        assert judge() == ([1], is_new)
        assert judge(ROWS[::2]) == (None, is_new)
        assert judge(ROWS[::2], {"labels": ["tabby"]}) == ([1], is_new)
    assert judge([ROWS[1], *ROWS]) == ([0, 2], False)
    monkeypatch.setattr(suites, "validator", lambda: ["a later release"])
    assert judge() == ([1], True)


def test_an_expectation_that_could_not_run_is_tried_again(judge):
    assert [judge([{"other": 0}]) for _ in range(2)] == [([0], True)] * 2


def test_a_damaged_entry_never_turns_a_failure_into_a_pass(judge, empty_cache):
    judge(ROWS[::2])
    (passed,) = empty_cache.iterdir()
    judge()
    (failed,) = set(empty_cache.iterdir()) - {passed}
    whole = failed.read_bytes()
    for damaged in (b"", b"[]", whole[:-3], whole.replace(b"[0]", b"[]"), passed.read_bytes()):
        failed.write_bytes(damaged)
        assert judge() == ([1], True)
        assert failed.read_bytes() == whole


def test_a_cache_that_cannot_be_written_costs_only_time(judge, empty_cache):
    empty_cache.write_text("a file is in the way")
    assert [judge(), judge()] == [([1], True)] * 2


def test_a_second_score_imports_no_heavy_library_and_keeps_no_text(folder, empty_cache):
    pets(folder, secret="ccdc")
    files = [str(folder.root / name) for name in ("references/v1.csv", "predictions/secret.csv")]
    for name in files:
        folder.write(name, (folder.root / name).read_text().replace("cat", "secret"))
    script = f"""if True:
        import sys
        from fourcounts.cli import main
        main(["score", *{files}], standalone_mode=False)
        heavy = {{"great_expectations", "dagster", "pandas", "scipy", "polars"}}
        print(sorted(heavy & set(sys.modules)))
    """
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
        for _ in range(2)
    )
    assert "great_expectations" in first.pop()
    assert second == [*first, "[]"]
    assert not any(b"secret" in path.read_bytes() for path in empty_cache.iterdir())
    assert empty_cache.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("python", "is_imported"), [(sys.executable, False), ("true", True)])
def test_a_second_process_gives_the_same_verdicts_or_is_done_without(
    empty_cache, python, is_imported
):
    script = f"""if True:
        import sys
        from fourcounts.expectations import second_process, suites
        sys.executable = {python!r}
        with second_process.validating("new"):
            for rows in ({ROWS}, {ROWS[::2]}):
                print(suites.unexpected("reference_labels", rows, {CATS}))
        with second_process.validating("new"):
            print(suites.DELEGATE.get(), "great_expectations" in sys.modules)
    """
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert said.splitlines() == ["[1]", "None", f"None {is_imported}"]
