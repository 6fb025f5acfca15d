"""Vega, Vega-Lite and Vega-Embed as one script, which takes seconds to bundle and so is cached."""

import contextlib
import os
from importlib.metadata import version
from pathlib import Path

import platformdirs

from fourcounts.base.files import replacing


def cache_folder() -> Path | None:
    """The user's cache, where it can be made."""
    with contextlib.suppress(OSError, RuntimeError):  # the second: there is no home folder
        folder = platformdirs.user_cache_path("fourcounts", appauthor=False)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder if os.access(folder, os.W_OK) else None
    return None


def charting_script() -> str:
    """The bundle holds no licence notices, and a report that is mailed is a copy of it."""
    notices = (Path(__file__).parent / "static" / "vega-licences.txt").read_text("utf-8")
    return f"/*!\n{notices}*/\n{_bundle()}"


def _bundle() -> str:
    folder = cache_folder()
    path = folder and folder / f"vega-{version('vl-convert-python')}.js"
    if path:
        with contextlib.suppress(OSError, UnicodeDecodeError):
            if "window.vegaEmbed" in (script := path.read_text("utf-8")):  # set at its very end
                return script
    import vl_convert

    script = vl_convert.javascript_bundle(None)  # type: ignore[arg-type]
    if path:
        with contextlib.suppress(OSError), replacing(path) as temporary:
            temporary.write_text(script, "utf-8")
    return script
