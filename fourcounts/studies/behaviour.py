"""Behavioural tests."""

from fourcounts.studies.study import Study

STUDIES: tuple[Study, ...] = ()
