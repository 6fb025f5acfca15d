import itertools
import json
import re
import shlex

import pytest
from click.testing import CliRunner

from fourcounts.cli import main
from harness.folders import Folder
from tests.generated_docs import DOCS, pages

README = DOCS.parent / "README.md"


def test_generated_pages_are_current():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert not stale, "run `make docs`"


def links(page):
    """The file and the heading that each local link leads to."""
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        yield page.parent / path if path else page, heading


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in (README, *DOCS.glob("*.md")):
        for target, heading in links(page):
            assert target.exists(), f"{page.name} links to {target.name}"
            assert not heading or heading in anchors(target), f"{page.name} links to #{heading}"


def test_the_contents_list_every_page():
    contents = DOCS / "README.md"
    listed = {contents, *(target for target, _ in links(contents))}
    assert not set(DOCS.glob("*.md")) - listed, "add a row to docs/README.md"


def test_named_source_files_exist():
    named = r"`((?:fourcounts|tests|sql|expectations|benchmarks)/[\w/]+\.\w+)`"
    pages = (README, *DOCS.glob("*.md"))
    paths = {path for page in pages for path in re.findall(named, page.read_text("utf-8"))}
    assert paths
    assert not [path for path in paths if not (DOCS.parent / path).exists()]


def shown_commands():
    for page in (README, *DOCS.glob("*.md")):
        for line in re.findall(r"(?m)^(?:\$ | *)fourcounts ([a-z]+ .*)$", _code(page, r"\w*")):
            yield pytest.param(line, id=f"{page.stem}: {line[:40]}")


def _code(page, language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8")))


@pytest.mark.parametrize("line", list(shown_commands()))
def test_a_shown_command_has_real_flags(line):
    name, *words = shlex.split(line, comments=True)
    words = itertools.takewhile(lambda word: word not in (">", "|", "&&"), words)
    flags = {flag for given in main.commands[name].params for flag in given.opts}
    assert {word for word in words if re.fullmatch(r"--?[a-z-]+", word)} <= flags


def test_the_readmes_commands_score_the_users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [(f"t{i}", "ab"[i % 2], "ab"[i % 3 == 0], f"c{i // 2}") for i in range(12)]
    files = {
        "tickets.csv": ["id,Verified,old,new,Customer"]
        + [f"{i},{truth},{said},{truth},{unit}" for i, truth, said, unit in rows],
        "gold.csv": ["id,label", *(f"{i},{truth}" for i, truth, *_ in rows)],
        "runs/old.jsonl": [json.dumps({"id": i, "prediction": said}) for i, _, said, _ in rows],
    }
    for name, lines in files.items():
        Folder(tmp_path).write(name, "\n".join(lines))
    lines = re.findall(r"(?m)^fourcounts (.*)", _code(README, "sh"))
    assert len(lines) >= 3
    for line in lines:
        words = shlex.split(line.replace("*.jsonl", "old.jsonl"), comments=True)
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        assert words[0] == "init" or "50.0%" in result.stdout


@pytest.mark.parametrize("page", ["python.md", "irt.md"])
def test_the_python_examples_run(page):
    names = {}
    exec(_code(DOCS / page, "python"), names)
    assert {"scores", "fit"} & names.keys()
