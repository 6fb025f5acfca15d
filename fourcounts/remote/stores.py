"""Opens whatever fsspec can list."""

from collections.abc import Mapping
from typing import Any

from fourcounts.base.errors import InputError
from fourcounts.base.project import Project
from fourcounts.remote.calls import Call

_DRIVERS = {
    **dict.fromkeys(("s3", "s3a", "http", "https"), 'the extra `s3`: pip install ".[s3]"'),
    **dict.fromkeys(("gs", "gcs"), "gcsfs: pip install gcsfs"),
    **dict.fromkeys(("abfs", "abfss", "az"), "adlfs: pip install adlfs"),
    **dict.fromkeys(("sftp", "ssh"), "paramiko: pip install paramiko"),
}


def open_store(
    call: Call, project: Project, url: str, options: Mapping[str, Any]
) -> tuple[Any, str]:
    """A file system that remembers no listing, and the path within it. `url` is filled in."""
    import fsspec

    protocol, has_protocol, _ = url.partition("://")
    if has_protocol and "::" not in protocol and protocol not in fsspec.available_protocols():
        raise InputError(
            f"fsspec knows no protocol `{protocol}`. Write a URL such as s3://bucket/folder. "
            "A database goes under `database`."
        )
    given = call.secrets.in_options(options)
    if protocol in ("s3", "s3a"):
        # s3fs tries five times itself, and botocore as often for each of those.
        given["config_kwargs"] = {"retries": {"max_attempts": 0}} | given.get("config_kwargs", {})
    try:
        system, path = fsspec.url_to_fs(
            url if has_protocol else str(project.resolve(url)),
            skip_instance_cache=True,
            use_listings_cache=False,
            **given,
        )
    except ImportError as error:
        driver = _DRIVERS.get(protocol, str(error).rstrip("."))
        raise InputError(f"its driver is not installed. It needs {driver}.") from None
    return system, path
