import subprocess
import sys

import duckdb
import openpyxl
import pytest

from fourcounts.actions.workbook import write_workbook

FILLING = """
import gc, resource, sys, duckdb
from pathlib import Path
from fourcounts.actions.workbook import write_workbook
from fourcounts.base.errors import InputError

folder = Path(sys.argv[1])
sheets = {f"s{i}": f"SELECT md5((range + {i}00)::VARCHAR) FROM range(100)" for i in range(20)}
for most in (0, 2_000, 10_000, 30_000):  # from no room for a row, to none for the archive alone
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))
    try:
        write_workbook(duckdb.connect(), sheets, folder / "out.xlsx", folder)
    except InputError as error:
        print(error)
    gc.collect()
"""


def test_no_sheet_has_the_name_that_excel_reserves(tmp_path):
    write_workbook(duckdb.connect(), {"history": "SELECT 1"}, tmp_path / "out.xlsx", tmp_path)
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames == ["history_"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_gives_a_message_and_no_traceback(tmp_path):
    command = [sys.executable, "-B", "-c", FILLING, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.stdout.count("Check the free space"), done.stderr) == (4, "")
