"""Installs fourcounts in a new environment outside the clone, and uses it as a user would.

    python -m tests.installation wheel     the wheel built from the sdist, at the locked versions
    python -m tests.installation git       the last commit, at the newest versions
    python -m tests.installation lowest    the wheel, at the lower bounds, and some of the tests

It needs only the standard library, and tests the Python that runs it.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import tomllib
import urllib.request
import venv
from importlib.metadata import distributions
from pathlib import Path

from tests.support import free_port, started, wait_for

CLONE = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((CLONE / "pyproject.toml").read_text("utf-8"))["project"]
PYTHON = "{}.{}".format(*sys.version_info)
LOCKED = ("--constraint", CLONE / "requirements.lock")

# Quick files that lean on the dependencies in ways that the demo does not.
LOWEST_TESTS = (
    "tests/irt/test_fit.py",
    "tests/build/test_webhook.py",
    "tests/ingest/readers/test_formats.py",
    "tests/ingest/readers/test_frames.py",
    "tests/ingest/readers/test_workbook.py",
    "tests/cli/test_cli.py",
    "tests/actions/test_export.py",
    "tests/rubric/test_rubric.py",
    "tests/cli/test_shell.py",
)


class Environment:
    """A virtual environment, in which nothing of the developer's own can stand in."""

    def __init__(self, root):
        self.root = root
        self.bin = root / "bin"
        venv.create(root, with_pip=True, symlinks=True)
        (self.packages,) = root.glob("lib/python*/site-packages")
        own = ("PYTHON", "FOURCOUNTS_", "DAGSTER_", "VIRTUAL_ENV")
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith(own)}
        self.variables["PATH"] = f"{self.bin}{os.pathsep}{os.environ['PATH']}"

    def run(self, *command, status=0, cwd=None):
        words, began = [*map(str, command)], time.monotonic()
        variables = dict(self.variables)
        if words[0] == "fourcounts":  # as on a first use, while the installers keep their caches
            variables["XDG_CACHE_HOME"] = str(self.root / "cache")
        done = subprocess.run(
            words, cwd=cwd or self.root.parent, env=variables, capture_output=True, text=True
        )
        print(f"{time.monotonic() - began:4.0f} s  {' '.join(words)[:90]}", flush=True)
        assert done.returncode == status, f"status {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def install(self, *arguments):
        self.run("python", "-m", "pip", "install", "--no-compile", *arguments)

    def installed(self):
        found = distributions(path=[str(self.packages)])
        return {re.sub("[_.]", "-", each.name.lower()): each for each in found}


def build_wheel(tools):
    tools.install(*LOCKED, "build")
    # With neither --sdist nor --wheel, the wheel is built from the sdist.
    tools.run("python", "-m", "build", "--outdir", tools.root / "dist", CLONE)
    (wheel,) = tools.root.glob("dist/*.whl")
    return wheel


def check_files(env):
    files = [file for file in env.installed()["fourcounts"].files if file.suffix != ".pyc"]
    tops = {file.parts[0] for file in files if file.parent.name != "bin"}
    assert tops == {"fourcounts", f"fourcounts-{PROJECT['version']}.dist-info"}, tops
    assert [file.name for file in files if file.parent.name == "bin"] == ["fourcounts"]
    sources = {
        Path(folder, name).relative_to(CLONE).as_posix()
        for folder, _, names in os.walk(CLONE / "fourcounts", followlinks=True)
        for name in names
        if not name.startswith(".") and not name.endswith(".pyc")
    }
    lacking = sorted(sources - set(map(str, files)))
    assert not lacking, f"not installed; see package-data in pyproject.toml: {lacking}"


def check_licences(env):
    for name, package in env.installed().items():
        fields = package.metadata
        declared = fields.get_all("License-Expression", []) + fields.get_all("Classifier", [])
        # `License` may go on to quote the licences of all that is bundled.
        declared += fields.get("License", "").splitlines()[:1]
        assert not re.search("GPL|General Public", " ".join(declared)), f"{name} is under a GPL"


def check_bounds(env):
    extras = PROJECT["optional-dependencies"]
    installed = env.installed()
    for requirement in (*PROJECT["dependencies"], *extras["dask"], *extras["ui"]):
        bound = re.match(r"([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirement)
        assert bound, f"{requirement} has no lower bound"
        version = installed[bound[1].replace(".", "-")].version
        is_the_bound = re.fullmatch(rf"{re.escape(bound[2])}(\.0)*", version)
        assert is_the_bound, f"{requirement}: the oldest that installs is {version}"


def check_commands(env):
    assert env.run("fourcounts", "--version").stdout.split()[-1] == PROJECT["version"]
    demo = env.run("fourcounts", "demo", "example")
    assert "Strict accuracy" in demo.stdout, demo.stdout
    assert demo.stderr.endswith("fourcounts show -p example\n"), demo.stderr
    query = "SELECT count(*) AS n FROM scorecard WHERE split = 'test' AND frozen"
    counted = env.run("fourcounts", "query", query, "-p", "example", "--format", "json")
    assert json.loads(counted.stdout)[0]["n"] > 0
    assert not counted.stderr, counted.stderr
    env.run("fourcounts", "report", "-p", "example", "--output", "report.html")
    page = (env.root.parent / "report.html").read_text("utf-8")
    assert "prompt-2" in page
    assert "window.vegaEmbed" in page


def check_ui_names_its_extra(env):
    refusal = env.run("fourcounts", "ui", "-p", "example", status=2).stderr
    assert "[ui]" in refusal, refusal


def check_ui(env):
    port, log = free_port(), env.root.parent / "ui.log"
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/graphql",
        json.dumps({"query": "{ assetNodes { assetKey { path } } }"}).encode(),
        {"Content-Type": "application/json"},
    )
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def assets():
        assert server.poll() is None, log.read_text()
        try:
            with without_proxy.open(request, timeout=60) as reply:
                return [node["assetKey"]["path"] for node in json.load(reply)["data"]["assetNodes"]]
        except OSError:
            return []

    command = ["fourcounts", "ui", "-p", "example", "--port", str(port)]
    with started(command, log, cwd=env.root.parent, env=env.variables) as server:
        found = wait_for(assets, log.read_text)
    assert "scores" in {path[-1] for path in found}, found
    print(f"        fourcounts ui served {len(found)} assets", flush=True)


def try_install(env, source, *options):
    env.install(*options, f"fourcounts @ {source}")
    check_files(env)
    check_commands(env)
    check_ui_names_its_extra(env)
    env.install(*options, f"fourcounts[ui] @ {source}")
    check_licences(env)
    check_ui(env)


def try_lowest(env, tools):
    wheel = build_wheel(tools)
    tools.install("uv")
    install = (tools.bin / "uv", "pip", "install", "--python", env.bin / "python")
    extras = ("--requirements", CLONE / "pyproject.toml", "--extra", "dask", "--extra", "ui")
    env.run(*install, "--resolution", "lowest-direct", "--only-binary", ":all:", *extras)
    env.run(*install, wheel, "hypothesis", "pytest")  # what is installed already stays
    if PROJECT["requires-python"] == f">={PYTHON}":  # some bounds have no wheel for a later one
        check_bounds(env)
    check_licences(env)
    check_commands(env)
    check_ui(env)
    print(env.run("pytest", "--quiet", *LOWEST_TESTS, cwd=CLONE).stdout.splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("way", choices=["wheel", "git", "lowest"])
    way = parser.parse_args().way
    with tempfile.TemporaryDirectory(prefix="fourcounts-") as folder:
        env = Environment(Path(folder, "user"))
        if way == "git":
            # An older pip takes a URL without a host for a path.
            try_install(env, f"git+{CLONE.as_uri()}".replace("://", "://localhost", 1))
        elif way == "wheel":
            try_install(env, build_wheel(Environment(Path(folder, "tools"))).as_uri(), *LOCKED)
        else:
            try_lowest(env, Environment(Path(folder, "tools")))
    print(f"The {way} install works on Python {PYTHON}.")


if __name__ == "__main__":
    main()
