"""Vega, Vega-Lite and Vega-Embed as one script, which takes seconds to bundle and so is cached."""

from importlib.metadata import version
from pathlib import Path

from fourcounts import cache


def charting_script() -> str:
    """The bundle holds no licence notices, and a report that is mailed is a copy of it."""
    notices = (Path(__file__).parent / "static" / "vega-licences.txt").read_text("utf-8")
    return f"/*!\n{notices}*/\n{_bundle()}"


def _bundle() -> str:
    release = version("vl-convert-python")
    if kept := cache.read("vega", release):
        return kept.decode()
    import vl_convert

    script = vl_convert.javascript_bundle(None)  # type: ignore[arg-type]
    cache.write("vega", release, script.encode())
    return script
