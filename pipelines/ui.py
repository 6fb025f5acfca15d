"""Dagster's web server and daemon for one evaluation folder, on loopback."""

import importlib.util
import os
import signal
import socket
import sys
from typing import NoReturn

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.pipelines.definitions import definitions
from fourcounts.pipelines.instance import home_of, open_instance


def serve(project: Project, port: int, cron: str | None, timezone: str | None) -> NoReturn:
    """Becomes `dagster dev`, so that signals reach it and it stops its own children."""
    if importlib.util.find_spec("dagster_webserver") is None:
        raise InputError('The UI needs an extra. In the fourcounts clone, run: pip install ".[ui]"')
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(
            f"Port {port} cannot be used: {reason}. Choose another with --port."
        ) from None
    definitions(project.root, cron=cron, timezone=timezone)  # a slip is told here, not in a log
    with open_instance(project):
        home = home_of(project)
    os.chdir(home)
    places = {"DAGSTER_HOME": str(home), "FOURCOUNTS_PROJECT": str(project.root)}
    schedule = {"FOURCOUNTS_CRON": cron, "FOURCOUNTS_TIMEZONE": timezone}
    places |= {name: value for name, value in schedule.items() if value}
    command = ["-m", "dagster", "dev", "--module-name", "fourcounts.pipelines.workspace"]
    address = ["--host", "127.0.0.1", "--port", str(port)]
    # A script's `&` ignores SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execve(sys.executable, [sys.executable, *command, *address], os.environ | places)
