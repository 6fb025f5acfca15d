import pytest

from fourcounts.ingest.readers.raw import CHUNK_CELLS
from tests.ingest.readers.support import read, refusal, write


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ('" 007\\t"', "007"),
        ("1.10", "1.10"),
        ("1E5", "1E5"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        ("false", "false"),
        ("null", None),
        ("NaN", None),
        ('"NaN"', "NaN"),
        ('""', None),
        ('{"a": [1.10, "é\\"", null, true]}', '{"a":[1.10,"é\\"",null,true]}'),
        ('"cut \\ud83d"', "cut \\ud83d"),
        ('"a\u2028b"', "a\u2028b"),
    ],
)
def test_a_value_keeps_its_spelling(tmp_path, value, text):
    path = write(tmp_path, f'{{"id": "a", "v": {value}}}', "m.jsonl")
    assert read(path) == (["id", "v"], [(1, "a", text)])


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_keys_may_differ_between_lines(tmp_path, codec):
    text = '{"Item ID": "a"}\r\n\r\n{}\r\n{"label": "é", "Item ID": "b"}\r\n'
    path = write(tmp_path, text.encode(codec), "m.ndjson")
    assert read(path) == (["item_id", "label"], [(1, "a", None), (4, "b", "é")])


def test_a_key_may_first_appear_late(tmp_path):
    path = write(tmp_path, '{"a": 1}\n' * CHUNK_CELLS + '{"b": 2}', "m.jsonl")
    assert read(path)[1][-2:] == [(CHUNK_CELLS, "1", None), (CHUNK_CELLS + 1, None, "2")]


@pytest.mark.parametrize(
    ("second_line", "message"),
    [
        ('{"a": "cut', "line 2: this is not valid JSON"),
        ('{"a": 1} {"a": 2}', "line 2: this is not valid JSON"),
        ("[\n{}\n]", "line 2: this starts a JSON array"),
        ("1", "line 2: this is JSON, but not an object"),
        ('{"a": 1, "a": 2}', "line 2: the key `a` appears twice"),
        ('{"A": 1}', "the columns `a` and `A` have the same name"),
        ('{"\\u0000": 1}', "the column name `\\x00` is not text"),
        pytest.param('{"a":' + "[" * 100_000, "line 2: a value is nested too deeply", id="deep"),
    ],
)
def test_damage_is_refused(tmp_path, second_line, message):
    assert message in refusal(write(tmp_path, '{"a": 1}\n' + second_line, "m.jsonl"))


def test_an_empty_file_is_refused(tmp_path):
    assert "the file is empty" in refusal(write(tmp_path, "\n", "m.jsonl"))
