"""What workspace.yaml loads: the folder in FOURCOUNTS_PROJECT, else the current one."""

import dagster as dg

from fourcounts.pipelines.definitions import definitions

# A process for each asset would spend most of a run on imports.
defs = dg.Definitions.merge(
    definitions(start=True), dg.Definitions(executor=dg.in_process_executor)
)
