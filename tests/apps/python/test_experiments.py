"""An experiment's summary, against SciPy and statsmodels."""

import itertools
import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

MODELS = ["ridge+round", "knn(k=1)+round", "knn(k=3)+round", "ordered-logit(l2=1)"]


def run(folder, data, **more):
    study = {"data": data, "splits": "holdout", "models": MODELS, "output": "out", **more}
    (folder / "study.json").write_text(json.dumps(study))
    subprocess.run(["ordkit", "run", folder / "study.json", "--quiet"], check=True)
    return json.loads((folder / "out/results.json").read_text())["summary"]


def write_tables(folder, count, rows):
    random = np.random.default_rng(count)
    for i in range(count):
        x = random.normal(size=(rows + i, 3))
        y = np.digitize(x[:, 0] + x[:, 1] ** 2 * (i % 3) + random.normal(size=len(x)), [0, 1, 2])
        pd.DataFrame(x).add_prefix("x").assign(y=y).to_csv(folder / f"t{i}.csv", index=False)
    return [f"t{i}.csv" for i in range(count)]


# Small tables tie often. SciPy changes its method past 13 data sets with ties, and 50 without.
@pytest.mark.parametrize(
    ("count", "rows", "repeats"), [(9, 30, 1), (14, 30, 1), (16, 300, 3), (52, 150, 2)]
)
def test_the_statistics_are_scipys(tmp_path, count, rows, repeats):
    data = {"path": write_tables(tmp_path, count, rows), "target": "y"}
    summary = run(tmp_path, data, repeats=repeats, metrics=["mae", "qwk"])
    results = pd.read_csv(tmp_path / "out/results.csv", float_precision="round_trip")
    assert sorted(results.seed.unique()) == list(range(repeats))

    for of, sign in (summary, 1), (summary["other_metrics"][0], -1):
        seeds = results.groupby(["data", "model"])[of["metric"]].agg(["mean", "std"])
        for row, model in itertools.product(of["rows"], MODELS):
            score, expected = row["scores"][model], seeds.loc[f"{row['data_set']}.csv", model]
            assert [score["mean"], score.get("sd", np.nan)] == pytest.approx(
                list(expected), nan_ok=True
            )

        means = pd.DataFrame([{m: row["scores"][m]["mean"] for m in MODELS} for row in of["rows"]])
        assert of["scores"][MODELS[0]] == pytest.approx(
            {"mean": means[MODELS[0]].mean(), "sd": means[MODELS[0]].std()}
        )
        assert of["mean_ranks"] == pytest.approx(
            (sign * means.round(10)).rank(axis=1).mean().to_dict()
        )
        friedman = stats.friedmanchisquare(*means.round(10).to_numpy().T)
        assert [of["friedman_statistic"], of["friedman_p"]] == pytest.approx(
            list(friedman), rel=1e-9
        )

        pairs = pd.DataFrame(of["pairs"])
        assert len(pairs) == 6
        p = [stats.wilcoxon((means[a] - means[b]).round(10)).pvalue for a, b in pairs.models]
        assert list(pairs.p) == pytest.approx(p, rel=1e-9)
        assert list(pairs.holm_p) == pytest.approx(
            list(multipletests(p, method="holm")[1]), rel=1e-9
        )

        order = list(of["mean_ranks"])
        apart = list(pairs.models[pairs.holm_p < 0.05].map(set))
        runs = [order[i:j] for i, j in itertools.combinations(range(5), 2) if j - i > 1]
        alike = [run for run in runs if not any(pair <= set(run) for pair in apart)]
        assert of["cliques"] == [
            run for run in alike if not any(set(run) < set(other) for other in alike)
        ]


def test_names_stay_text_in_markdown_and_latex(tmp_path):
    names = [r"[a|b]_1 <i>*x* www.c", r"5% & $\input{x}--#~^"]
    paths = write_tables(tmp_path, 2, 60)
    run(
        tmp_path,
        [
            {"path": path, "name": name, "target": "y"}
            for path, name in zip(paths, names, strict=True)
        ],
    )
    markdown, latex = ((tmp_path / f"out/results.{kind}").read_text() for kind in ("md", "tex"))
    assert r"| \[a\|b\]\_1 \<i\>\*x\* www\.c |" in markdown
    assert r"| 5% \& \$\\input{x}--#\~^ |" in markdown
    assert r"{[}a\textbar{}b{]}\_1 \textless{}i\textgreater{}{*}x{*} www.c &" in latex
    assert (
        r"5\% \& \$\textbackslash{}input\{x\}-{}-\#\textasciitilde{}\textasciicircum{} &" in latex
    )
