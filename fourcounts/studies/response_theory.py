"""Item response theory, and compact evaluations."""

from fourcounts.studies.study import Study

STUDIES: tuple[Study, ...] = ()
