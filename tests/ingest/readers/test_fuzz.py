import itertools

from harness.fuzzing import outcomes
from harness.writers import WRITERS


def test_a_mutated_file_gives_a_table_or_a_refusal(tmp_path):
    found = set(itertools.islice(outcomes(tmp_path, seed=0), 25 * len(WRITERS)))
    assert {outcome for _, outcome in found} == {"read", "refused"}
    assert {suffix for suffix, outcome in found if outcome == "refused"} == set(WRITERS)
