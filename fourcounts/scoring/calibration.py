"""The metrics and tables that judge a model's scores or confidences, not its labels."""

from fourcounts.store.store import Store

TABLES: tuple[str, ...] = ()


def has_scores(store: Store) -> bool:
    """Whether any row of `scored` has a score or a confidence."""
    return False


def metrics(store: Store) -> str:
    """A query of this pass's rows for `pair_metrics`."""
    raise NotImplementedError


def differences(store: Store) -> str:
    """A query of this pass's rows for `differences`."""
    raise NotImplementedError


def make_tables(store: Store) -> None:
    """Makes `pair_<table>` for each of TABLES."""
