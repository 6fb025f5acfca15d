"""The 2PL fit on synthetic responses: its speed beside girth's, and its memory at scale.

pip install --no-deps --target build/girth girth==0.8.0
OMP_NUM_THREADS=1 PYTHONPATH=build/girth python -m benchmarks.irt girth
OMP_NUM_THREADS=1 python -m benchmarks.irt large
"""

import argparse
import resource
import sys
import time

import numpy as np

from fourcounts import irt
from harness.responses import log_likelihood, simulate


def against_girth() -> None:
    try:
        import girth
    except ImportError:
        sys.exit(f"girth is not installed.\n\n{__doc__}")
    for shape in ((1000, 50), (300, 200)):
        responses = simulate(*shape)[0]
        start = time.process_time()
        ours = irt.fit(responses, priors=False)
        middle = time.process_time()
        theirs = girth.twopl_mml(responses.T.astype(int))
        own, other = middle - start, time.process_time() - middle
        print(
            f"{shape}: fourcounts {own:.3f} s, "
            f"{log_likelihood(responses, ours.discrimination, ours.difficulty):.2f}; "
            f"girth {other:.3f} s, "
            f"{log_likelihood(responses, theirs['Discrimination'], theirs['Difficulty']):.2f}; "
            f"{other / own:.0f} times as fast"
        )


def large() -> None:
    responses, _, difficulty, ability = simulate(300, 30_000)
    start = time.process_time()
    fitted = irt.fit(responses)
    known = np.isfinite(fitted.difficulty_se)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"300 × 30,000: {seconds:.1f} s, converged {fitted.converged}, "
        f"peak {peak / (1e9 if sys.platform == 'darwin' else 1e9 / 1024):.2f} GB, "
        f"median error in difficulty {np.median(abs(fitted.difficulty - difficulty)[known]):.3f}, "
        f"ability r {np.corrcoef(fitted.ability, ability)[0, 1]:.4f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["girth", "large"])
    {"girth": against_girth, "large": large}[parser.parse_args().part]()
