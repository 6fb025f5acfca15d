"""What workspace.yaml loads: the folder in FOURCOUNTS_PROJECT, else the current one."""

from fourcounts.pipelines.definitions import definitions

defs = definitions(start=True)
