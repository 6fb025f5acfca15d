import pytest

from fourcounts.ingest.replies import answer_taker
from fourcounts.ingest.settings import Extraction

THOUGHT = '<think>{"label": "green"}?\nAnswer: green. No.</think>\n'


@pytest.mark.parametrize(
    ("extract", "reply"),
    [
        (None, "ripe"),
        ({"json": "label"}, "ripe"),
        ({"json": "label"}, '{"label": "ripe"}'),
        ({"pattern": r"Answer: (\w+)", "match": "first"}, "Answer: ripe"),
        ({"pattern": r"</think>\s*(\w+)"}, "ripe, I think"),
    ],
)
def test_a_draft_inside_the_reasoning_is_never_the_answer(extract, reply):
    assert answer_taker(extract and Extraction(**extract))(THOUGHT + reply) == "ripe"
