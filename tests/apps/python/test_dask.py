"""A real cluster of two worker processes on loopback gives the local results."""

import os
import signal
import subprocess
import sys

import joblib
import numpy as np
import ordkit
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

MODELS = [
    "knn+dijkstra",
    "cumulative-forest(trees=30)",
    "corn(epochs=20)",
    "corn(learning_rate=1e6)",
    ("tree", DecisionTreeClassifier(random_state=0)),
]


@pytest.fixture
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


def ranking(table, **options):
    with pytest.warns(ordkit.OrdkitWarning, match="failed: fold 1/corn: training diverged"):
        frame = ordkit.compare(table, "y", time="day", ignore="site", models=MODELS, **options)
    return frame.drop(columns=["fit_seconds", "predict_seconds"])


def test_results_equal_the_local_run(table, client):
    pd.testing.assert_frame_equal(ranking(table, client=client), ranking(table), check_exact=True)
    executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) > 5 * len(MODELS)


def test_a_worker_killed_part_way_changes_nothing(table, client, tmp_path):
    class DiesOnce(WorkerPlugin):
        started = 0

        def transition(self, key, start, finish, **details):
            self.started += finish == "executing"
            if self.started == 4:
                try:
                    (tmp_path / "killed").touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(DiesOnce())
    pd.testing.assert_frame_equal(ranking(table, client=client), ranking(table), check_exact=True)
    assert (tmp_path / "killed").exists()


def test_joblib_spreads_estimators_over_the_cluster(numbers, client):
    estimator = ordkit.OrdinalClassifier("forest(trees=20)+exact")
    with joblib.parallel_config("dask"):
        spread = cross_val_score(estimator, *numbers, n_jobs=2)
    np.testing.assert_array_equal(spread, cross_val_score(estimator, *numbers))


def test_a_run_exits_without_a_word_of_leaks():
    script = """
import distributed, ordkit, pandas
client = distributed.Client(
    processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
)
rows = pandas.DataFrame({"x": [i % 7 for i in range(50)], "y": [i % 2 for i in range(50)]})
ordkit.compare(rows, "y", models="ridge+round", client=client)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True
    )
    assert "nanobind" not in done.stderr
