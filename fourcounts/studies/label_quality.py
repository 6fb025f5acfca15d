"""Agreement, suspect labels, and whether the difficulty groups are real."""

from fourcounts.studies.study import Study

STUDIES: tuple[Study, ...] = ()
