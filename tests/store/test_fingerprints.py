"""No file that can move a figure is left out of the code's fingerprint."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fourcounts
from fourcounts.store.fingerprints import code

PRINT = "from fourcounts.store.fingerprints import code; print(code())"


@pytest.mark.parametrize("pattern", [None, "text.py", "metrics.py", "macros.sql", "core.yaml"])
def test_any_edit_changes_it_and_a_copy_does_not(tmp_path, pattern):
    package = tmp_path / "fourcounts"
    shutil.copytree(Path(fourcounts.__file__).parent, package)
    for path in package.rglob(pattern) if pattern else ():
        path.write_text(path.read_text("utf-8") + "\n", "utf-8")
    found = subprocess.check_output([sys.executable, "-c", PRINT], cwd=tmp_path, text=True)
    assert (found.strip() == code()) == (pattern is None)
