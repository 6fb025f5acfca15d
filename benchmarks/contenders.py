"""Each way to score a workload. `python -m benchmarks.contenders NAME FOLDER` prints JSON.

A contender imports what it needs, and returns the work to be timed. The work starts from the CSV
files, and returns the weighted accuracy and, where it has one, the weighted macro-F1.
"""

import itertools
import json
import sys
import time
from pathlib import Path

FAIRLEARN_RESAMPLES = 2


def floor(folder):
    """Reads both files, joins them and groups once."""
    import duckdb

    def work():
        con = duckdb.connect()
        con.execute("SET enable_progress_bar = false")
        cells = con.execute(
            """
            SELECT refs.label = said.label, sum(weight)
            FROM read_csv($1) AS refs INNER JOIN read_csv($2) AS said USING (item_id)
            GROUP BY refs.label, said.label, tier, region
            """,
            list(map(str, _files(folder))),
        ).fetchall()
        return {"accuracy": sum(w for is_right, w in cells if is_right) / sum(w for _, w in cells)}

    return work


def score(folder):
    import fourcounts

    # Great Expectations is imported on first use.
    tiny = folder.parent / "tiny.csv"
    tiny.write_text("item_id,label\n1,a\n2,b\n")
    fourcounts.score(tiny, tiny)

    def work():
        models = {path.stem: path for path in sorted(folder.glob("predictions/*.csv"))}
        scores = fourcounts.score(_files(folder)[0], models, folder / "rubric.yaml")
        card = scores.scorecard.row(0, named=True)
        assert scores.metrics.height
        return {"accuracy": card["strict_accuracy"], "macro_f1": card["macro_f1"]}

    return work


def sklearn(folder):
    """Point estimates for the same slices and weightings: no checks, no intervals."""
    import numpy as np
    import pandas  # noqa: F401
    from sklearn import metrics

    def work():
        found = []
        for items, weights in _cells(_coded(folder)):
            pair = items["truth"].to_numpy(), items["said"].to_numpy()
            matrix = metrics.confusion_matrix(*pair, sample_weight=weights)
            *_, f1, _ = metrics.precision_recall_fscore_support(
                *pair, sample_weight=weights, zero_division=0
            )
            found.append({"accuracy": np.trace(matrix) / matrix.sum(), "macro_f1": f1.mean()})
        return found[0]

    return work


def pycm(folder):
    """The same slices and weightings. It is fastest when given matrices, which pandas makes."""
    import pandas as pd
    from pycm import ConfusionMatrix

    def work():
        found = []
        for items, weights in _cells(_coded(folder)):
            sums = pd.Series(1 if weights is None else weights, index=items.index)
            matrix = sums.groupby([items["truth"], items["said"]]).sum().unstack(fill_value=0)
            result = ConfusionMatrix(matrix=matrix.astype(int).to_dict("index"))
            found.append({"accuracy": result.Overall_ACC, "macro_f1": result.F1_Macro})
        return found[0]

    return work


def fairlearn(folder, resamples=FAIRLEARN_RESAMPLES):
    """Two metrics, one weighting and one slice column, resampled by item and not by unit."""
    from functools import partial

    import pandas  # noqa: F401
    from fairlearn.metrics import MetricFrame
    from sklearn import metrics

    def work():
        items = _coded(folder)
        wanted = {
            "accuracy": metrics.accuracy_score,
            "macro_f1": partial(metrics.f1_score, average="macro"),
        }
        frame = MetricFrame(
            metrics=wanted,
            y_true=items["truth"],
            y_pred=items["said"],
            sensitive_features=items["region"].cat.codes.rename("region"),
            sample_params={name: {"sample_weight": items["weight"]} for name in wanted},
            **({"n_boot": resamples, "ci_quantiles": [0.025, 0.975]} if resamples else {}),
        )
        return frame.overall.to_dict()

    return work


def fairlearn_once(folder):
    return fairlearn(folder, resamples=0)


def _files(folder):
    return folder / "references" / "v1.csv", folder / "predictions" / "m0.csv"


def _coded(folder):
    """The joined files, with integers for labels."""
    import pandas as pd

    refs, said = (pd.read_csv(path, engine="pyarrow") for path in _files(folder))
    items = refs.merge(said, on="item_id", suffixes=("", "_said"))
    labels = pd.CategoricalDtype(sorted(items["label"].unique()))
    return pd.DataFrame(
        {
            "truth": items["label"].astype(labels).cat.codes,
            "said": items["label_said"].astype(labels).cat.codes,
            "weight": items["weight"],
            **{name: items[name].astype("category") for name in ("tier", "region")},
        }
    )


def _cells(items):
    """The whole set, weighted, comes first."""
    slices = (items.groupby(name, observed=True) for name in ("tier", "region"))
    for _, group in itertools.chain([(None, items)], *slices):
        yield group, group["weight"].to_numpy()
        yield group, None


CONTENDERS = {c.__name__: c for c in (floor, score, sklearn, pycm, fairlearn, fairlearn_once)}

if __name__ == "__main__":
    timed = CONTENDERS[sys.argv[1]](Path(sys.argv[2]))
    started = time.perf_counter()
    figures = timed()
    print(json.dumps({"seconds": time.perf_counter() - started, "figures": figures}))
