"""Log p-values that stay exact where the p-value itself would underflow."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats

_UNDERFLOW = 1e-280


@cache
def _laguerre() -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.laguerre.laggauss(48)
    return nodes[:, None], weights[:, None]


def log_p_of_f(rss_ratio: ArrayLike, added: ArrayLike, df_resid: ArrayLike) -> Floats:
    """The partial F test of `added` coefficients that shrink the RSS by this ratio."""
    from scipy.special import betainc, betaln, logsumexp

    x, a, b = np.broadcast_arrays(
        np.atleast_1d(np.minimum(rss_ratio, 1.0)), np.divide(df_resid, 2), np.divide(added, 2)
    )
    p = betainc(a, b, x)
    result = np.log(np.maximum(p, _UNDERFLOW))
    if (far := p < _UNDERFLOW).any():
        # With t = x exp(−s/a), the beta integral up to x is x^a/a ∫ exp(−s) (1 − t)^(b−1) ds.
        x, a, b, (nodes, weights) = x[far], a[far], b[far], _laguerre()
        integral = logsumexp((b - 1) * np.log1p(-x * np.exp(-nodes / a)), b=weights, axis=0)
        result[far] = a * np.log(x) - np.log(a) - betaln(a, b) + integral
    return np.asarray(result)


def log_p_of_chi2(statistic: ArrayLike, added: ArrayLike) -> Floats:
    from scipy.special import gammaincc, gammaln, logsumexp

    t, b = np.broadcast_arrays(np.atleast_1d(np.maximum(statistic, 0.0)) / 2, np.divide(added, 2))
    p = gammaincc(b, t)
    result = np.log(np.maximum(p, _UNDERFLOW))
    if (far := p < _UNDERFLOW).any():
        # The gamma integral from t is exp(−t) ∫ exp(−s) (t + s)^(b−1) ds.
        t, b, (nodes, weights) = t[far], b[far], _laguerre()
        result[far] = logsumexp((b - 1) * np.log(t + nodes), b=weights, axis=0) - t - gammaln(b)
    return np.asarray(result)
