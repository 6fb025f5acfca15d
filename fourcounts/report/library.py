"""Vega, Vega-Lite and Vega-Embed as one script, which takes seconds to bundle and so is cached."""

import functools
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from fourcounts import cache


def charting_script() -> str:
    """The bundle holds no licence notices, and a report that is mailed is a copy of it."""
    notices = (Path(__file__).parent / "static" / "vega-licences.txt").read_text("utf-8")
    return f"/*!\n{notices}*/\n{start_bundling().result()}"


@functools.cache
def start_bundling() -> Future[str]:
    """The bundler lets go of the interpreter's lock, so a first run can work meanwhile."""
    return ThreadPoolExecutor(1).submit(_bundle)


def _bundle() -> str:
    release = version("vl-convert-python")
    if kept := cache.read("vega", release):
        return kept.decode()
    import vl_convert

    script = vl_convert.javascript_bundle(None)  # type: ignore[arg-type]
    cache.write("vega", release, script.encode())
    return script
