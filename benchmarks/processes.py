"""Times the `fourcounts` command as a whole process."""

import resource
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float


def fourcounts(*arguments):
    def cpu():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    started, used = time.perf_counter(), cpu()
    command = [sys.executable, "-m", "fourcounts", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{arguments} exited with {done.returncode}:\n{done.stderr}")
    return Cost(time.perf_counter() - started, cpu() - used)
