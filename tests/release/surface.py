"""Every name that a user's program may rely on, a line each.

`python -m tests.release.surface` adds the new ones to surface.txt, and never removes one.
"""

import inspect
import json
import re
import tempfile
from pathlib import Path

import click
import numpy as np

import fourcounts
from fourcounts.base.metrics import METRICS, NON_LABELS, OUTCOMES
from fourcounts.cli import main
from fourcounts.expectations.checks import SUITES
from fourcounts.warehouse import catalog
from tests.generated_docs import DOCS, SCHEMAS

PINNED = Path(__file__).with_name("surface.txt")


def pinned():
    return set(PINNED.read_text("utf-8").splitlines())


def current():
    return {*_python(), *_commands(), *_settings(), *_warehouse(), *_dagster()}


def _python():
    responses = np.random.default_rng(0).random((30, 12)) < 0.5
    fit = fourcounts.irt.fit(responses)
    owners = {
        "fourcounts": (fourcounts, [*fourcounts.__all__, "open"]),
        **{
            f"fourcounts.{kind.__name__}": (kind, _members(kind))
            for kind in (
                fourcounts.Scores,
                fourcounts.Folder,
                fourcounts.Comparison,
                fourcounts.Gate,
            )
        },
        "fourcounts.irt": (fourcounts.irt, fourcounts.irt.__all__),
    }
    parts = {f".{name}": getattr(fit, name) for name in ("dimensions", "held_out")}
    for path, part in {"": fit, ".place()": fit.place(responses), **parts}.items():
        names = [name for name in dir(part) if not name.startswith("_")]
        owners[f"fourcounts.irt.Fit{path}"] = part, names
    for prefix, (owner, names) in owners.items():
        for name in names:
            yield f"python {prefix}.{name}"
            if inspect.isroutine(member := getattr(owner, name, None)):
                for place, given in enumerate(inspect.signature(member).parameters.values()):
                    how = "keyword" if given.kind is given.KEYWORD_ONLY else place
                    default = "" if given.default is given.empty else f"={given.default!r}"
                    yield f"python {prefix}.{name}({how}: {given.name}{default})"


def _members(kind):
    names = (*vars(kind), *inspect.get_annotations(kind))
    return [name for name in names if not name.startswith("_")]


def _commands():
    for name, command in main.commands.items():
        yield f"command {name}"
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        for given in command.params:
            flags = [*given.opts, *given.secondary_opts]
            for flag in [f"argument {arguments.index(given)}"] if given in arguments else flags:
                yield f"command {name} {flag}"
                for choice in getattr(given.type, "choices", ()):
                    yield f"command {name} {flag} {choice}"


def _settings():
    for path in SCHEMAS.glob("*.schema.json"):
        schema = json.loads(path.read_text("utf-8"))
        yield from _keys(schema, schema.get("$defs", {}), path.name.replace("schema.json", "yaml "))
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    yield from (f"variable {name}" for name in re.findall(r"\bFOURCOUNTS_[A-Z_]+", manual))


def _keys(node, definitions, at):
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    yield from (f"{at.rstrip('.')}: {value}" for value in node.get("enum", ()))
    if "const" in node:
        yield f"{at.rstrip('.')}: {node['const']}"
    for key, child in node.get("properties", {}).items():
        yield f"{at}{key}"
        yield from _keys(child, definitions, f"{at}{key}.")
    for option in node.get("anyOf", ()):
        yield from _keys(option, definitions, at)
    members = node.get("items"), node.get("additionalProperties")
    for child in (*members, *node.get("patternProperties", {}).values()):
        if isinstance(child, dict):
            yield from _keys(child, definitions, f"{at}*.")


def _warehouse():
    for table in catalog.tables().values():
        yield from (f"column {table.name}.{c.name} {c.type}" for c in table.columns)
    yield from (f"metric {name}" for name in METRICS)
    yield from (f"outcome {name}" for name in OUTCOMES)
    yield from (f"non-label {name}" for name in NON_LABELS)
    yield from (f"check {check.name}" for suite in SUITES.values() for check in suite)


def _dagster():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rubric.yaml").touch()
        found = fourcounts.definitions(folder, name="NAME")
        for key in found.resolve_asset_graph().get_all_asset_keys():
            yield f"dagster asset {key.to_user_string()}"
        for kind in ("jobs", "schedules", "sensors"):
            yield from (f"dagster {kind[:-1]} {each.name}" for each in getattr(found, kind))


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | current())), "utf-8")
