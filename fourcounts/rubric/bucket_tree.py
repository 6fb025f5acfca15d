"""Labels and buckets as a tree. Each is a class, and the buckets are numbered after the labels."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence

from fourcounts.base.text import fold

MAX_DEPTH = 10


class BucketTree:
    def __init__(self, labels: Sequence[str], buckets: Mapping[str, Sequence[str]]) -> None:
        self.names = [*labels, *buckets]
        self.n_labels = len(labels)
        self.labels = {fold(name): i for i, name in enumerate(labels)}
        self.buckets = {fold(name): i for i, name in enumerate(buckets, start=len(labels))}
        self.parents: dict[int, int] = {}
        for bucket, words in enumerate(buckets.values(), start=len(labels)):
            for word in words:
                if (child := self.listed(bucket, word)) is not None:
                    self.parents.setdefault(child, bucket)

    def named(self, word: str) -> int | None:
        """The class that a word names: a label, before a bucket of the same name."""
        return self.labels.get(fold(word), self.buckets.get(fold(word)))

    def listed(self, bucket: int, word: str) -> int | None:
        """The same in a bucket's list, where another bucket comes before a label."""
        other = self.buckets.get(fold(word))
        return self.labels.get(fold(word), other) if other in (None, bucket) else other

    @functools.cached_property
    def paths(self) -> list[list[int]]:
        """For each class, its buckets from the outermost inwards, and then itself.

        A path that is too long, as in a circle of buckets, is cut one past MAX_DEPTH.
        """
        paths = [[class_] for class_ in range(len(self.names))]
        for path in paths:
            while path[0] in self.parents and len(path) <= MAX_DEPTH:
                path.insert(0, self.parents[path[0]])
        return paths

    @functools.cached_property
    def within(self) -> dict[int, list[int]]:
        """For each class, itself and all that it holds at any depth."""
        found = defaultdict(list)
        for class_, path in enumerate(self.paths):
            for outer in dict.fromkeys(path):
                found[outer].append(class_)
        return dict(found)

    @property
    def depth(self) -> int:
        return max(map(len, self.paths))
