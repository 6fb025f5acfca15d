"""Synthetic sheets. LibreOffice 7.4 saved the .xls and .ods files, and pyxlsbwriter the .xlsb."""

import struct
import zipfile
from pathlib import Path

import pytest

from tests.ingest.readers.support import read, refusal, write

FOLDER = Path(__file__).parent / "workbooks"
SUFFIXES = [".xls", ".xlsb", ".ods"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_sheet_and_its_header_are_found(suffix):
    path = FOLDER / f"items{suffix}"
    flag = "1" if suffix == ".ods" else "true"  # LibreOffice saved it as a number
    rows = [(4, "007", "café", "4"), (5, "b", "住宅", "0.25"), (7, "c", "NA", flag)]
    assert read(path) == (["item_id", "label", "value"], [*rows, (8, "d", "x", "2024-02-01")])
    assert read(path, sheet="notes") == (["synthetic"], [])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_that_is_cut_short_is_refused(tmp_path, suffix):
    content = (FOLDER / f"items{suffix}").read_bytes()
    assert "cut short" in refusal(write(tmp_path, content[: len(content) // 2], f"m{suffix}"))


def test_a_cell_that_is_merged_down_is_never_taken_for_an_empty_one():
    assert read(FOLDER / "merged.xls")[1] == [(2, "a", "x"), (3, "b", "x"), (4, "c", "y")]
    assert "merged down a column" in refusal(FOLDER / "merged.ods")


@pytest.mark.parametrize("last_row", [0, 1])
def test_only_a_merge_down_a_column_stops_a_binary_workbook(tmp_path, last_row):
    merge = b"\xb1\x01\x04\x01\0\0\0\xb0\x01\x10%b\xb2\x01\0" % struct.pack(
        "<4I", 0, last_row, 0, 1
    )
    end_of_cells = b"\x92\x01\0"
    path = tmp_path / "m.xlsb"
    with zipfile.ZipFile(FOLDER / "gaps.xlsb") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            addition = merge if name.endswith("sheet1.bin") else b""
            new.writestr(name, old.read(name).replace(end_of_cells, end_of_cells + addition))
    if last_row:
        assert "merged down a column" in refusal(path)
    else:
        assert read(path)[1] == [(3, "a", "x"), (4, "b", None)]
