import signal
import subprocess
import sys
import threading
import time

import pytest

from tests.loop import sheet

# A test run in the background would pass on its deafness to Ctrl-C.
_AT_A_TERMINAL = """
import signal
from fourcounts.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


@pytest.mark.slow
def test_it_answers_each_save_and_survives_half_of_one(folder):
    days = sheet.days()
    sheet.start(folder)
    sheet.write(folder, days[1])
    path = folder.root / "sheet.csv"
    second = path.read_bytes()
    sheet.write(folder, days[0])
    command = [sys.executable, "-c", _AT_A_TERMINAL, "run", "--watch", "-p", folder.root]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as watch:
        deadline = threading.Timer(240, watch.kill)
        deadline.start()

        def next_line(start):
            return next(line for line in watch.stderr if line.startswith(start)).strip()

        try:
            next_line("Watching")
            path.write_bytes(b"".join(second.splitlines(keepends=True)[:70]))
            time.sleep(1)
            path.write_bytes(second)
            assert next_line("llm") == "llm, against revision 1: fixed 0, broke 2; cost unclear"

            next_line("Scored")
            path.write_bytes(second[:-20] + b',"torn')
            assert "sheet.csv" in next_line("Error")
            folder.write(
                "rubric.yaml", "version: 1\nlabels: [single_family, townhome, " + "m" * 200
            )
            next_line("Error: rubric.yaml")
            sheet.write(folder, days[2])
            sheet.start(folder)
            assert next_line("llm") == "llm, against revision 2: fixed 27, broke 1; cost better"
            next_line("Scored")
            watch.send_signal(signal.SIGINT)
            assert watch.wait() == 0
        finally:
            deadline.cancel()
            watch.kill()
    assert [row["n_rows"] for row in folder.query("FROM revisions")] == [150] * 3
