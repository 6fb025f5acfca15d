import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from fourcounts.build import runner
from fourcounts.cli import main
from tests.generated_docs import DOCS


def test_the_tutorial_goes_as_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "few-labels.md").read_text("utf-8").partition("## Drawing")[0]
    script, printed = "", ""
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page):
        if language == "yaml":
            Path("rubric.yaml").write_text(Path("rubric.yaml").read_text() + block)
        elif language == "python":
            script = block
        elif language == "text":
            assert all(line in printed for line in block.splitlines())
        for line in block.splitlines() if language == "sh" else ():
            program, *words = shlex.split(line, comments=True)
            if program == "cd":
                monkeypatch.chdir(*words)
            elif program == "python":
                exec(script, {})
            else:
                result = CliRunner().invoke(main, words, obj=runner.run, catch_exceptions=False)
                assert result.exit_code == (3 if "exits 3" in line else 0), result.output
                printed += result.output
    assert "unsafe 20.2%" in printed
