import random

import pytest

from fourcounts.base.errors import InputError
from tests.ingest.readers.tools.support import FILES, lines_of, load, read, refused


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{", "3", '{"item_id": 1, "label": "a"}\n{', '{"custom_id":1,"response":"a"}'],
)
def test_other_files_are_left_alone(tmp_path, text):
    (tmp_path / "f.json").write_text(text)
    assert load(tmp_path / "f.json") is None


def test_a_file_cut_short_is_refused(tmp_path, save):
    (tmp_path / "f.jsonl").write_bytes((FILES / "anthropic.jsonl").read_bytes()[:-9])
    refused("line 9: .*cut short", tmp_path / "f.jsonl")
    path = save(lines_of("anthropic.jsonl"))
    path.write_text(path.read_text()[:-1])
    refused("cut short", path)


def test_a_damaged_archive_is_refused_or_read_unchanged(tmp_path):
    whole, path = (FILES / "spam.eval").read_bytes(), tmp_path / "f.eval"
    expected = read(FILES / "spam.eval", scorer="answer")
    rng = random.Random(0)
    n_refused = 0
    for _ in range(60):
        at = rng.randrange(len(whole))
        path.write_bytes(whole[:at] + rng.choice([b"", rng.randbytes(2) + whole[at + 2 :]]))
        try:
            assert read(path, scorer="answer") == expected
        except InputError:
            n_refused += 1
    assert n_refused > 30
