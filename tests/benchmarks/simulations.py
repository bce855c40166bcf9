"""Checks the trust figures on simulated tables. Run: python -m tests.benchmarks.simulations"""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from engine import assess, select
from engine.analysis.finishing import study_of
from engine.analysis.selection import finished
from engine.core.progress import SILENT
from engine.core.settings import Settings
from engine.data.frames import as_table
from engine.models.problem import set_up
from engine.trust.chance import chance_line
from engine.trust.entries import along_path
from tests.simulated import NOISE_KINDS, five_of_fifty, noise


def on_noise(seed):
    result = select(noise(seed), "y")
    found = assess(result)
    nothing = found.verdict.startswith("Nothing was found")
    return len(result.selected), result.score, found.unseen.score, nothing


def first_beats_chance(task):
    seed, kind, target = task
    table = as_table(noise(seed, kind, target))
    model = "logistic" if target == "yes/no" else "linear"
    run = finished(table, Settings("y", model=model, max_terms=1, seed=seed))
    study = study_of(table, run, SILENT)
    design = study.design()
    problem = set_up(study.source, run.recipe, run.settings, design, SILENT)
    first = along_path(problem, run.path[:2], SILENT)
    return chance_line(study, problem, design, first, SILENT)[0].beaten


def on_signal(seed):
    result, real = select(five_of_fifty(seed), "y"), [f"x{i}" for i in range(5)]
    found = assess(result).to_dict()
    fresh = result.predict(five_of_fifty(seed, rows=20_000)).score
    lowest = min(found["inclusion"][term] for term in real)
    return set(real) <= set(found["beats_chance"]), lowest, found["out_of_sample"], fresh


def main():
    met = []
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        kept, fitted, unseen, nothing = np.mean(list(pool.map(on_noise, range(200))), axis=0)
        print(
            f"Noise, 200 tables: {kept:.1f} kept, adjusted R² {fitted:.2f}, unseen R² {unseen:.2f}"
        )
        print(f"  the verdict says that nothing was found in {nothing:.1%}")
        met += [unseen <= 0, nothing >= 0.9]

        print("The first variable beats the chance line, in 1,000 tables of noise each:")
        for target in ("normal", "skewed", "yes/no"):
            tasks = [(seed, kind, target) for kind in NOISE_KINDS for seed in range(1000)]
            rates = np.reshape(list(pool.map(first_beats_chance, tasks, chunksize=50)), (4, -1))
            rates = dict(zip(NOISE_KINDS, rates.mean(axis=1), strict=True))
            print(f"  {target} target: " + ", ".join(f"{k} {v:.1%}" for k, v in rates.items()))
            met += [0.025 <= rate <= 0.075 for rate in rates.values()]

        beat, lowest, unseen, fresh = np.array(list(pool.map(on_signal, range(50)))).T
        print(f"5 of 50 real, 50 tables: all five beat the line in {beat.mean():.0%}")
        print(f"  lowest inclusion {lowest.min():.0%}")
        print(f"  unseen R² {unseen.mean():.3f}, on fresh rows {fresh.mean():.3f}")
        met += [beat.all(), lowest.min() >= 0.95, abs(unseen.mean() - fresh.mean()) <= 0.03]
    print("Every target is met." if all(met) else "A target is missed.")
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
