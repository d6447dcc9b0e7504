# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "scipy"]
# ///
"""Print SciPy's answers for the statistics tests: crates/stats/tests/scipy.json."""

import json
from typing import Any

import numpy as np
from scipy import stats

Case = dict[str, Any]
rng = np.random.default_rng(1)


def paired(count: int, top: int, shift: int, scale: str) -> Case:
    """Whole values under a small `top` give many ties and zeros."""
    values, baseline = rng.integers(1 + shift, top + shift, count), rng.integers(1, top, count)
    size = np.log(np.maximum(values, baseline) / np.minimum(values, baseline))
    change = np.sign(values - baseline) * size if scale == "ratio" else 1.0 * (values - baseline)
    nonzero = change[change != 0]
    ranks = stats.rankdata(abs(nonzero))
    if len(nonzero) > 50:
        method: Any = "asymptotic"
    elif len(set(ranks)) == len(ranks):
        method = "exact"
    else:
        method = stats.PermutationMethod(n_resamples=np.inf)
    interval = np.array(stats.ttest_1samp(change, 0).confidence_interval())
    shown = np.exp if scale == "ratio" else np.asarray
    return {
        "scale": scale,
        "method": method if isinstance(method, str) else "permutation",
        "values": values.tolist(),
        "baseline": baseline.tolist(),
        "expected": [
            float(shown(change.mean())),
            *shown(interval).tolist(),
            stats.wilcoxon(nonzero, correction=False, method=method).pvalue,
            (ranks * np.sign(nonzero)).sum() / ranks.sum(),
        ],
        "quantiles": np.quantile(values, [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1]).tolist(),
    }


def ranked(instances: int, algorithms: int, top: int) -> Case:
    rows = rng.integers(0, top, (instances, algorithms)) + np.arange(algorithms) // 2
    test = stats.friedmanchisquare(*rows.T)
    spread = np.sqrt(algorithms * (algorithms + 1) / (12 * instances))
    critical = stats.studentized_range.ppf(0.95, algorithms, np.inf) * spread
    means = stats.rankdata(rows, axis=1).mean(axis=0)
    return {"rows": rows.tolist(), "expected": [test.statistic, test.pvalue, critical, *means]}


samples = [(2, 999, 0), (3, 999, 300), (8, 5, 1), (15, 6, 0), (16, 4, 1), (30, 99999, 20000)]
samples += [(50, 999999, 0), (51, 999999, 0), (90, 5, 1), (201, 9, 0), (202, 50, 40)]
cases = [paired(*sample, scale) for sample in samples for scale in ("ratio", "difference")]
blocks = [ranked(*sizes) for sizes in [(2, 3, 9), (12, 4, 3), (40, 7, 100), (9, 25, 5)]]
print(json.dumps({"paired": cases, "ranked": blocks}, separators=(",", ":")))
