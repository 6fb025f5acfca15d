"""The stages from files to report, in order. A new one is a declaration, and its name here."""

from fourcounts.build.declared import inputs, outputs, results, revising
from fourcounts.studies.registry import STUDIES

_RESULTS = (
    inputs.RUBRIC,
    inputs.FILES,
    inputs.REFERENCES,
    inputs.PREDICTIONS,
    results.SCORES,
    results.RANKINGS,
    results.CHANGES,
    *map(results.stage_of, STUDIES),
    results.GATES,
    revising.REVISIONS,  # after the gates, which may give an earlier revision a look at test
    revising.HABITS,
    results.ARRIVALS,
)
STAGES = (*_RESULTS, outputs.warehouse_of(_RESULTS), outputs.REPORT, outputs.PUBLICATION)
