import random

import pytest

from fourcounts.base import settings_file
from fourcounts.base.encodings import encoding_of
from fourcounts.base.errors import InputError
from fourcounts.ingest.readers.options import ReaderOptions
from tests.ingest.readers.support import read, refusal, write

WESTERN = ["café", "Größe", "€5", "£", "“a”", "½", "±", "ÀÉÎ", "cat", "0.5"]


@pytest.mark.parametrize(
    "codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_small_files_of_odd_symbols_come_back(codec):
    rng = random.Random(0)
    for _ in range(40):
        words = rng.sample(WESTERN + ["✔", "→", "住宅", "😀"] * (codec != "cp1252"), 2)
        text = "a,b\n" + "".join(f"{i},{rng.choice(words)}\n" for i in range(rng.choice([1, 30])))
        assert text.encode(codec).decode(encoding_of(text.encode(codec))) == text


@pytest.mark.parametrize(
    ("codec", "label"),
    [("cp1250", "żółć"), ("shift_jis", "住宅"), ("cp1252", "é\xa0€ Ã©"), ("UTF8", "住宅")],
)
@pytest.mark.parametrize(
    ("name", "form"),
    [("m.csv", "item_id,label\na,%s\n"), ("m.jsonl", '\n{"item_id": "a", "label": "%s"}')],
)
def test_an_encoding_can_be_named(tmp_path, codec, label, name, form):
    path = write(tmp_path, (form % label).encode(codec), name)
    assert read(path, encoding=codec)[1] == [(2, "a", label)]


def test_a_wrong_encoding_is_refused(tmp_path):
    path = write(tmp_path, "item_id,label\na,café\n".encode("cp1252"))
    assert "line 2: some bytes are not UTF-8. Save" in refusal(path, encoding="utf-8")
    for name in ("klingon", "base64"):
        with pytest.raises(InputError, match="is no encoding"):
            settings_file.from_mapping(ReaderOptions, {"encoding": name}, "sources.yaml")


def test_a_stray_zero_byte_does_not_make_a_file_utf_16(tmp_path):
    assert "line 2: there are zero bytes" in refusal(write(tmp_path, "item_id,label\na,\0bc\n"))
