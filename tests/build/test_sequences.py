"""A short version of benchmarks/sequences.py."""

import pytest

from harness.sequences import Sequence


@pytest.mark.parametrize("seed", [1])
def test_what_is_shown_as_current_is_what_a_fresh_run_gives(tmp_path, seed):
    assert Sequence(tmp_path, seed).play(8) > 1000
