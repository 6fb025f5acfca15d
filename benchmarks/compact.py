"""The error of a compact set on held-out models, beside that of random items.

    python -m benchmarks.compact FOLDER [--items 100] [--family-separator __]

FOLDER is an evaluation with CSV files, such as LLMBar's judges. It is only read.
"""

import argparse
from pathlib import Path

import numpy as np

from fourcounts.irt import compact
from harness.responses import responses_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--family-separator", default="__")
    options = parser.parse_args()
    names, responses = responses_of(options.folder)
    shares = np.full(responses.shape[1], 1 / responses.shape[1])
    print("{} models, {} items".format(*responses.shape))
    for held_out, folds in (
        ("models", compact.model_folds(len(names))),
        ("families", compact.family_folds(names, options.family_separator)),
    ):
        for trial in compact.validate(responses, shares, options.items, folds):
            print(
                f"{held_out:9}{trial.method:7} error {trial.mean_error:.4f}, random "
                f"{trial.random_error:.4f}, ratio {trial.mean_error / trial.random_error:.2f}"
            )


if __name__ == "__main__":
    main()
