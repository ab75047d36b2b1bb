"""The linear models beside R's ordinal: the whole command, against R's fit alone."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from common import DATA, ORDKIT, SCRATCH, print_header, print_row, run
from yardstick import yardstick_seconds

SLOPES = " + ".join(f"x{j}" for j in range(10))
FEW_SLOPES = "x0 + x1 + x2 + x3 + x4"
WORKLOADS = {
    "`nominal`, 100,000 rows": (
        100_000,
        "ordered-logit(nominal=x0, formula='" + SLOPES + "')",
        f"clm(y ~ {SLOPES} - x0, nominal = ~x0, data = rows)",
    ),
    "`scale`, 100,000 rows": (
        100_000,
        "ordered-logit(scale=x0, formula='" + SLOPES + "')",
        f"clm(y ~ {SLOPES}, scale = ~x0, data = rows)",
    ),
    "`mixed-logit`, 5,000 rows in 200 groups": (
        5_000,
        f"mixed-logit(formula='{FEW_SLOPES} + (1|site)')",
        f"clmm(y ~ {FEW_SLOPES} + (1|site), data = rows)",
    ),
    "the same, crossed with 50 more": (
        5_000,
        f"mixed-logit(formula='{FEW_SLOPES} + (1|site) + (1|rater)')",
        f"clmm(y ~ {FEW_SLOPES} + (1|site) + (1|rater), data = rows)",
    ),
}


def write_table(rows: int) -> Path:
    random = np.random.default_rng(rows)
    table = pd.DataFrame(random.normal(size=(rows, 10)).round(3)).add_prefix("x")
    table["x0"] = (table.x0 > 0).astype(int)
    table["site"], table["rater"] = random.integers(200, size=rows), random.integers(50, size=rows)
    latent = table.iloc[:, :5].sum(axis=1) / 2 + random.logistic(size=rows) * (1 + table.x0 / 3)
    latent += random.normal(size=200)[table.site] + random.normal(size=50)[table.rater] / 2
    path = SCRATCH / f"inference-{rows}.csv"
    table.assign(y=np.searchsorted([-2, -0.5, 0.5, 2], latent)).to_csv(path, index=False)
    return path


def in_r(path: Path, call: str) -> tuple[float, float]:
    """Seconds and the log-likelihood."""
    program = (
        "library(ordinal); rows <- read.csv(commandArgs(TRUE)); "
        "rows <- transform(rows, y = ordered(y), site = factor(site), rater = factor(rater)); "
        f"cat(system.time(model <- {call})[['elapsed']], format(model$logLik, digits = 12))"
    )
    seconds, likelihood = map(float, run("/usr/bin/Rscript", "-e", program, path).output.split())
    return seconds, likelihood


def main() -> None:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    model = SCRATCH / "model.ordkit"
    fit = [ORDKIT, "fit", "--target", "y", "-o", model, "--threads", 2, "--quiet", "--model"]
    print_header("workload", "ours, s", "R, s", "ratio", "our log-likelihood less R's")
    for name, (rows, spec, call) in WORKLOADS.items():
        path = write_table(rows)
        theirs, likelihood = min(in_r(path, call) for _ in range(3 if "clm(" in call else 1))
        ours = min(run(*fit, spec, path).seconds for _ in range(5))
        scalars = json.loads(run(ORDKIT, "explain", model, "--json").output)["report"]["scalars"]
        gain = next(s["value"] for s in scalars if s["name"] == "log-likelihood") - likelihood
        print_row([name, f"{ours:.3g}", f"{theirs:.3g}", f"{theirs / ours:.0f}x", f"{gain:.0e}"])

    spec = "mixed-logit(formula='studage + lectage + service + factor(dept) + (1|s) + (1|d)')"
    ours = run(*fit, spec, DATA / "tables/lectures/train.csv").processor_seconds
    yardstick = yardstick_seconds("lectures")
    print_header("processor seconds", "ours", "the yardstick", "ours / yardstick")
    print_row(
        ["`mixed-logit` on lectures", f"{ours:.3g}", f"{yardstick:.3g}", f"{ours / yardstick:.2f}"]
    )


if __name__ == "__main__":
    main()
