import itertools
from pathlib import Path

from harness.fuzzing import outcomes
from harness.writers import WRITERS


def test_a_mutated_file_gives_a_table_or_a_refusal(tmp_path):
    samples = sorted((Path(__file__).parent / "workbooks").glob("items.*"))
    suffixes = {*WRITERS, *(sample.suffix for sample in samples)}
    found = set(itertools.islice(outcomes(tmp_path, 0, samples), 25 * len(suffixes)))
    assert {outcome for _, outcome in found} == {"read", "refused"}
    assert {suffix for suffix, outcome in found if outcome == "refused"} == suffixes
