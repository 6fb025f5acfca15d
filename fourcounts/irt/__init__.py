"""Item response theory: `fit`, and the `Fit` that it returns. Every sub-module is private."""

from fourcounts.irt.fitting import Fit, fit

__all__ = ["Fit", "fit"]
