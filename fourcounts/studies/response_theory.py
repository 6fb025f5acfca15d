"""Item response theory, and compact evaluations. Both are quiet until a command asks for them.

SciPy is slow to import, so the modules that compute are loaded only then.
"""

from functools import partial

from fourcounts.store.store import Store
from fourcounts.studies.irt_responses import inputs
from fourcounts.studies.study import Study


def _scale_tables(store: Store, reference: str) -> dict[str, str]:
    from fourcounts.studies import irt_scale

    return irt_scale.tables(store, reference)


def _compact_tables(store: Store, reference: str) -> dict[str, str]:
    from fourcounts.studies import compact_set

    return compact_set.tables(store, reference)


IRT = Study(
    name="irt",
    about="Item difficulty and model ability, on the scale that `fourcounts irt` fitted.",
    tables=("irt_fit", "irt_items", "irt_models"),
    inputs=partial(inputs, "irt"),
    compute=_scale_tables,
)
COMPACT = Study(
    name="compact",
    about="The items that `fourcounts compact` chose, and estimates for models run on them alone.",
    tables=("compact_items", "compact_scale", "compact_validation", "compact_estimates"),
    inputs=partial(inputs, "compact"),
    compute=_compact_tables,
)
STUDIES = (IRT, COMPACT)
