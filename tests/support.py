"""Small synthetic folders, and waiting for other processes."""

import contextlib
import os
import signal
import socket
import subprocess
import time

PATIENCE_SECONDS = 240


def table(header, rows):
    return "".join(f"{line}\n" for line in (header, *(",".join(map(str, row)) for row in rows)))


def answers(labels):
    """`ccd` is a file in which items 0 and 1 are cats, and item 2 is a dog."""
    return table("item_id,label", enumerate({"c": "cat", "d": "dog"}[c] for c in labels))


def pets(folder, **models):
    folder.write("rubric.yaml", "version: 1\nlabels: [cat, dog]\n")
    folder.write("references/v1.csv", answers("ccdd"))
    for name, labels in models.items():
        folder.write(f"predictions/{name}.csv", answers(labels))
    return folder


def accuracies(folder):
    found = folder.query("SELECT model_version, reference_version, strict_accuracy FROM scorecard")
    return {(model, reference): value for model, reference, value in map(dict.values, found)}


def alike(rows, without=()):
    """Rows in a form that compares to ten decimals, in any order."""
    kept = (
        {k: round(v, 10) if isinstance(v, float) else v for k, v in row.items() if k not in without}
        for row in rows
    )
    return sorted(kept, key=repr)


def wait_for(condition, explain=lambda: "it never happened", pause=0.5):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(pause)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextlib.contextmanager
def started(command, log, **options):
    """A process that ends, with all its children, when the block does."""
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
