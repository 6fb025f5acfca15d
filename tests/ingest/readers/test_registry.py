import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from fourcounts.base import database
from fourcounts.ingest import readers
from tests.ingest.readers.support import read, refusal, write

FRAME = pl.DataFrame({"item_id": ["a"], "label": ["x"]})
WRITERS = {".csv": FRAME.write_csv, ".jsonl": FRAME.write_ndjson, ".parquet": FRAME.write_parquet}


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("v1.10.csv", "v1.10"),
        ("M.TSV", "M"),
        ("a.ndjson", "a"),
        ("a.Csv.GZ", "a"),
        ("a.gz", None),
        ("a.md", None),
        (".csv", None),
    ],
)
def test_name_of(file, name):
    assert readers.name_of(Path(file)) == name


def test_naming_files_imports_no_frame_library():
    script = (
        "import sys, pathlib; from fourcounts.ingest import readers; "
        "readers.name_of(pathlib.Path('a.csv')); "
        "sys.exit(bool({'polars', 'pyarrow', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("name", ["m[1]", "m*", "m?", "label=y/m", "O'Brien {a,b}", "d\\m[1]"])
def test_a_path_means_only_itself(tmp_path, name, suffix):
    for decoy in ("m1", "d/m[1]"):
        write(tmp_path, "item_id,label\nwrong,file\n", decoy + suffix)
    with write(tmp_path, "", name + suffix).open("wb") as file:
        WRITERS[suffix](file)
    columns, rows = read(tmp_path / (name + suffix))
    assert (columns, [row[1:] for row in rows]) == (["item_id", "label"], [("a", "x")])


@pytest.mark.parametrize(
    ("suffix", "counted_in"), [(".csv", "line"), (".jsonl", "line"), (".parquet", "row")]
)
def test_what_line_counts(tmp_path, suffix, counted_in):
    WRITERS[suffix](path := tmp_path / f"m{suffix}")
    loaded = readers.load(database.connect(), path, shown="m", expected=())
    assert (loaded.columns, loaded.counted_in) == (["item_id", "label"], counted_in)


@pytest.mark.parametrize("suffix", readers.SUFFIXES)
def test_a_file_that_cannot_be_opened_is_refused(tmp_path, suffix):
    assert "cannot be read (No such file" in refusal(tmp_path / f"absent{suffix}")
    (tmp_path / f"folder{suffix}").mkdir()
    assert "cannot be read" in refusal(tmp_path / f"folder{suffix}")


def test_an_unknown_source_is_refused(tmp_path):
    assert "Save it as one of: .csv, .tsv" in refusal(write(tmp_path, "x", "m.doc"))
    assert "OpenDocument spreadsheet" in refusal(write(tmp_path, "x", "m.ods"))
    assert "Excel 97-2003" in refusal(write(tmp_path, "x", "m.XLS"))
    assert "Inspect AI log" in refusal(write(tmp_path, "x", "m.eval"))
    assert "type list cannot be read" in refusal([1])
