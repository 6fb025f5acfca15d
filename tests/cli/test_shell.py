"""What a shell asks of the command: its version, and completions."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from fourcounts.cli import main
from tests.generated_docs import DOCS


def test_the_version_is_the_projects():
    project = tomllib.loads((DOCS.parent / "pyproject.toml").read_text("utf-8"))["project"]
    printed = CliRunner().invoke(main, ["--version"], prog_name="fourcounts").stdout
    assert printed == f"fourcounts, version {project['version']}\n"


def test_the_manuals_line_makes_bash_complete(tmp_path):
    if not shutil.which("bash") or subprocess.run(["bash", "-c", "type compopt"]).returncode:
        pytest.skip("there is no recent bash on PATH")
    line = re.search(r"\| bash .*`(.+)`", (DOCS / "install.md").read_text("utf-8"))[1]
    command = tmp_path / "fourcounts"
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m fourcounts "$@"\n')
    command.chmod(0o755)
    script = f"""
        {line}
        tab() {{
            COMP_WORDS=(fourcounts "$@") COMP_CWORD=$# COMPREPLY=()
            _fourcounts_completion fourcounts
            echo "${{COMPREPLY[@]}}"
        }}
        tab fai
        tab gate --base
        tab show --split val
    """
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-c", script], env=os.environ | path, capture_output=True, text=True
    )
    assert done.stdout.split() == ["failures", "--baseline", "validation"], done.stderr
