"""Selection the slow and plain way: every model refitted from scratch in statsmodels."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import linalg, stats

FAMILIES = {"logistic": sm.families.Binomial(), "poisson": sm.families.Poisson()}


def near(scores, rel=1e-8):
    """Equal to these scores, where None (no score) equals only None."""
    return {k: v if v is None else pytest.approx(v, rel=rel, abs=1e-8) for k, v in scores.items()}


def mixed_table(seed, model="linear", rows=None, gaps=True):
    """Numbers, categories, gaps, a rescaled copy and a relabelled category."""
    random = np.random.default_rng(seed)
    n = rows or int(random.integers(50, 90) if model == "linear" else random.integers(220, 300))
    a, b, c = (random.normal(size=(n, 3)) + 0.7 * random.normal(size=(n, 1))).T
    g, h = random.choice(list("pqr"), n), random.choice(["no", "yes"], n)
    eta = random.normal(size=5) * 0.45 @ [a, b, c * (seed % 2), g == "q", h == "yes"]
    y = {
        "linear": eta + random.normal(size=n),
        "logistic": (random.random(n) < 1 / (1 + np.exp(-eta))).astype(int),
        "poisson": random.poisson(np.exp(eta / 2 + 0.5)),
    }[model]
    frame = pd.DataFrame({"a": a * 100 + 5000, "g": g, "b": b, "h": h, "c": c, "y": y})
    if gaps and seed % 3:
        frame.loc[random.choice(n, n // 8, replace=False), "b"] = np.nan
        frame.loc[random.choice(n, n // 8, replace=False), "g"] = None
    frame["twice"] = frame["a"] * 2 - 7
    frame["is_q"] = (frame["g"] == "q").astype(float)
    frame["w"] = random.uniform(0.5, 2, n)
    return frame


def block(column, learnt):
    """A column's design, with means and levels taken from the rows `learnt`."""
    known = column.iloc[learnt]
    if column.dtype.kind in "if":
        value = (column.fillna(known.mean()) - known.mean()) / known.std()
        return np.column_stack([value, column.isna()] if known.isna().any() else [value]) * 1.0
    column, known = column.fillna("(missing)"), known.fillna("(missing)")
    shares = known.value_counts(normalize=True).sort_index().iloc[1:]
    marks = np.array([column == level for level in shares.index], dtype=float).T
    marks[~column.isin(set(known)).to_numpy()] = shares.to_numpy()
    return marks


def auc(y, scores):
    scores = scores.round(9)
    return stats.mannwhitneyu(scores[y == 1], scores[y == 0]).statistic / y.sum() / (1 - y).sum()


class Oracle:
    def __init__(self, frame, candidates, model="linear", weights=None, splits=()):
        self.frame, self.candidates, self.model, self.splits = frame, candidates, model, splits
        self.y, self.n = frame["y"].to_numpy(float), len(frame)
        self.w = np.ones(self.n) if weights is None else frame[weights].to_numpy()
        self._fits, self._blocks = {}, {}

    def design(self, terms, rows):
        parts = [np.ones((self.n, 1))]
        for term in terms:
            if (key := (term, rows.tobytes())) not in self._blocks:
                self._blocks[key] = block(self.frame[term], rows)
            parts.append(self._blocks[key])
        x = np.hstack(parts)
        r, order = linalg.qr(x[rows], mode="r", pivoting=True)
        return x[:, order[: (np.abs(np.diag(r)) > 1e-8).sum()]]

    def fit(self, terms, rows=None):
        rows = np.arange(self.n) if rows is None else rows
        if (key := (frozenset(terms), rows.tobytes())) not in self._fits:
            x, y, w = self.design(sorted(terms), rows), self.y[rows], self.w[rows]
            with warnings.catch_warnings(action="ignore"):
                if self.model == "linear":
                    fit = sm.WLS(y, x[rows], w, hasconst=True).fit()
                else:
                    fit = sm.GLM(y, x[rows], FAMILIES[self.model], var_weights=w).fit(tol=1e-12)
            self._fits[key] = fit, x
        return self._fits[key]

    def size(self, terms):
        return len(self.fit(terms)[0].params)

    def held_out(self, terms, as_auc):
        parts, weight = [], 0
        for learning, judging in self.splits:
            fit, x = self.fit(terms, learning)
            y, w, eta = self.y[judging], self.w[judging], x[judging] @ fit.params
            weight += w.sum()
            if as_auc:
                parts.append(auc(y, eta))
            elif self.model == "linear":
                parts.append(w @ (y - eta) ** 2)
            else:
                parts.append(FAMILIES[self.model].deviance(y, fit.predict(x[judging]), w))
        if as_auc:
            return np.mean(parts)
        return (sum(parts) / weight) ** (0.5 if self.model == "linear" else 1)

    def score(self, terms, criterion):
        (fit, x), n, p = self.fit(terms), self.n, self.size(terms)
        k = p + (self.model == "linear")
        if criterion == "press":
            q = np.linalg.qr(x * np.sqrt(self.w)[:, None])[0]
            return (fit.wresid**2 / (1 - (q**2).sum(axis=1)) ** 2).sum()
        return {
            "r2": lambda: fit.rsquared,
            "adj_r2": lambda: fit.rsquared_adj,
            "aic": lambda: -2 * fit.llf + 2 * p,
            "aicc": lambda: -2 * fit.llf + 2 * p + 2 * k * (k + 1) / (n - k - 1),
            "bic": lambda: -2 * fit.llf + p * np.log(n),
            "cp": lambda: fit.ssr / self.fit(self.candidates)[0].scale - n + 2 * p,
        }.get(criterion, lambda: self.held_out(terms, criterion.endswith("auc")))()

    def p_value(self, terms, other):
        small, large = (self.fit(each)[0] for each in sorted([terms, other], key=len))
        if self.model == "linear":
            return large.compare_f_test(small)[1]
        return stats.chi2.sf(small.deviance - large.deviance, small.df_resid - large.df_resid)

    def search(self, method, criterion):
        """The selected terms and, for each iteration, its term and every candidate's score."""
        model, path = [], []
        for term in self.candidates if method == "backward" else ():
            model += [term] if self.size([*model, term]) > self.size(model) else []
        visited = {frozenset(model)}
        while True:
            moves = {
                term: [t for t in model if t != term] if term in model else [*model, term]
                for term in self.candidates
                if method == "stepwise" or (term in model) == (method == "backward")
            }
            scores = dict.fromkeys(moves)
            for term, other in moves.items():
                if self.size(other) != self.size(model):
                    by_test = criterion == "pvalue"
                    scores[term] = (
                        self.p_value(model, other) if by_test else self.score(other, criterion)
                    )
            fresh = {
                term: score
                for term, score in scores.items()
                if score is not None and frozenset(moves[term]) not in visited
            }
            term = self._choose(model, moves, fresh, criterion)
            path += [(term, scores)] if scores else []
            if term is None:
                return model, path
            model = moves[term]
            visited.add(frozenset(model))

    def _choose(self, model, moves, scores, criterion):
        if criterion == "pvalue":
            leaving = {t: -np.log(p) for t, p in scores.items() if t in model and p > 0.1}
            entering = {t: np.log(p) for t, p in scores.items() if t not in model and p < 0.05}
            losses = leaving or entering
        else:
            sign = -1 if criterion.endswith(("r2", "auc")) else 1
            now = sign * self.score(model, criterion)
            losses = {t: sign * s for t, s in scores.items() if sign * s < now - 1e-9}
        tied = [term for term, loss in losses.items() if loss < min(losses.values()) + 1e-8]
        return min(tied, key=lambda term: self.size(moves[term]), default=None)

    def best_score(self, criterion, force=(), most=99):
        free = [term for term in self.candidates if term not in force]
        subsets = [
            [*force, *chosen]
            for size in range(min(len(free), most - len(force)) + 1)
            for chosen in itertools.combinations(free, size)
        ]
        pick = max if criterion.endswith("r2") else min
        return pick(self.score(terms, criterion) for terms in subsets)
