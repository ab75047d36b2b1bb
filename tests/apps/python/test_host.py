"""Frames, model files, messages and signals."""

import io
import json
import os
import signal
import subprocess
import threading

import numpy as np
import ordkit
import pandas as pd
import pytest
from ordkit import OrdinalClassifier
from sklearn.model_selection import GridSearchCV

FEATURES = ["a", "b", "c", "site"]


def command(*words):
    return subprocess.run(
        ["ordkit", *map(str, words)], check=True, capture_output=True, text=True
    ).stdout


def test_arrays_of_any_layout_give_one_model(numbers):
    X, y = numbers
    X = X.astype(np.float32)
    wide = np.repeat(X, 2, axis=1)
    layouts = (
        X,
        np.asfortranarray(X),
        wide[:, ::2],
        X[::-1].copy()[::-1],
        X.astype(">f8"),
        X.tolist(),
    )
    first, *others = (
        OrdinalClassifier("ordered-logit").fit(X, y).predict_proba(X) for X in layouts
    )
    for other in others:
        np.testing.assert_array_equal(other, first)


def test_categoricals_give_the_order_and_columns_match_by_name(table):
    order = ["worst", "bad", "fair", "good", "best"]
    words = pd.Series(pd.Categorical.from_codes(table.y - 1, order, ordered=True))
    model = OrdinalClassifier("ordered-logit").fit(table[FEATURES], words)
    by_number = OrdinalClassifier("ordered-logit").fit(table[FEATURES], table.y)
    assert list(model.levels_) == order
    shuffled = table[table.columns[::-1]].rename(columns=str.upper)
    assert list(model.predict(shuffled)) == [order[y - 1] for y in by_number.predict(table)]
    with pytest.raises(ValueError, match="levels="):
        model.fit(table[FEATURES], words.astype(str))
    with pytest.raises(ordkit.Error, match="lacks the column 'b'"):
        model.predict(table.drop(columns="b"))
    with pytest.raises(ordkit.Error, match="row 1, column 'a': 'none' is not a number"):
        OrdinalClassifier().fit(table[FEATURES].assign(a=["none", *map(str, table.a[1:])]), table.y)
    with pytest.warns(ordkit.OrdkitWarning, match="'south' was not seen"):
        model.predict(table.assign(site="south"))


def test_model_files_pass_both_ways(table, tmp_path):
    data, ours, theirs = tmp_path / "rows.csv", tmp_path / "ours", tmp_path / "theirs"
    table["w"] = 1 + table.index % 3
    table.to_csv(data, index=False)
    spec = "cumulative-forest(trees=9)"
    model = OrdinalClassifier(spec, random_state=7)
    model.fit(table[FEATURES], table.y, sample_weight=table.w, time=table.day).save(ours)
    command(
        "fit",
        data,
        "--target",
        "y",
        "--time",
        "day",
        "--weight",
        "w",
        "--seed",
        7,
        "--model",
        spec,
        "-o",
        theirs,
    )
    assert ours.read_bytes() == theirs.read_bytes()

    printed = pd.read_csv(io.StringIO(command("predict", ours, data, "--proba")))
    loaded = ordkit.load(theirs)
    np.testing.assert_array_equal(loaded.predict(table), printed.prediction)
    np.testing.assert_allclose(loaded.predict_proba(table), printed.iloc[:, 1:])


def test_compare_equals_the_command_and_writes_the_report(table, tmp_path):
    table.to_csv(tmp_path / "rows.csv", index=False)
    models = ["knn+exact", "ordered-logit"]
    ranking = ordkit.compare(table, "y", time="day", models=models, report=tmp_path / "out.html")
    printed = json.loads(
        command(
            "compare",
            tmp_path / "rows.csv",
            "--target",
            "y",
            "--time",
            "day",
            "--json",
            "--models",
            *models,
        )
    )
    assert list(ranking.index) == ["ordered-logit", "knn+exact", "baseline"]
    assert ranking.mae.to_dict() == {
        model["spec"]: model["metrics"]["mae"] for model in printed["models"]
    }
    assert ranking.attrs["verdict"] in (tmp_path / "out.html").read_text()


def test_an_outside_plugin_builds_against_the_package(numbers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("new", "mine", "--kind", "regressor")
    subprocess.run(
        ["cmake", "-S", "mine", "-B", "build", f"-DCMAKE_PREFIX_PATH={ordkit.__path__[0]}"],
        check=True,
    )
    subprocess.run(["cmake", "--build", "build"], check=True)
    assert "mine" in set(ordkit.plugins("build/plugins").name) - set(ordkit.plugins().name)
    model = OrdinalClassifier("mine+exact", plugin_dirs="build/plugins").fit(*numbers)
    assert model.score(*numbers) > 0.5
    assert not hasattr(model, "predict_proba")


def test_other_threads_run_during_a_fit_and_ctrl_c_stops_it(numbers):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    # The timer's thread can send the signal only if the fit has released the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        OrdinalClassifier("tuned(corn(epochs=100000,patience=0),trials=9999)").fit(*numbers)


def test_a_cost_frame_is_read_by_its_labels_and_survives_saving(table, tmp_path):
    levels = [1, 2, 3, 4, 5]
    cost = np.abs(np.subtract.outer(levels, levels)) * (1 + 4 * np.tri(5))
    shuffled = pd.DataFrame(cost, index=levels, columns=levels).loc[[3, 1, 5, 2, 4], levels[::-1]]
    X, y = table[FEATURES], table.y
    model = OrdinalClassifier("ordered-logit", cost=shuffled, balance=True).fit(X, y)
    plain = OrdinalClassifier("ordered-logit", cost=cost, balance=True).fit(X, y)
    np.testing.assert_array_equal(model.predict(X), plain.predict(X))

    model.save(tmp_path / "model")
    loaded = ordkit.load(tmp_path / "model")
    search = GridSearchCV(model, {"model__l2": [0]}, cv=2).fit(X, y)
    assert loaded.balance
    for estimator in model, loaded, search:
        expected = cost[y - 1, estimator.predict(X) - 1].mean()
        assert ordkit.scorer("cost")(estimator, X, y) == pytest.approx(-expected)
    ranked = ordkit.compare(table, "y", models="baseline", time="day", cost=shuffled)
    assert ranked.cost.equals(
        ordkit.compare(table, "y", models="baseline", time="day", cost=cost).cost
    )
    with pytest.raises(ValueError, match="the labels of cost"):
        ordkit.metric("cost", y, y, cost=shuffled.rename(index={1: 0}))


@pytest.mark.parametrize(
    ("levels", "text", "index"),
    [
        ([1, 2, 3], ",1,2,3\n3,9,4,0\n2,3,0,1\n1,0,1,2\n", 0),
        ([0.5, 1, 2], ",0.5,1,2\n0.5,0,1,2\n1,3,0,1\n2,9,4,0\n", 0),
        (["a", "b", "c"], "c,b,a\n0,4,9\n1,0,3\n2,1,0\n", None),
    ],
)
def test_a_cost_file_keeps_its_meaning_through_pandas(levels, text, index):
    cost = pd.read_csv(io.StringIO(text), index_col=index)
    assert ordkit.metric("cost", levels[2:], levels[:1], levels=levels, cost=cost) == 9


def test_the_command_knows_a_category_that_looks_missing(tmp_path):
    X = pd.DataFrame({"country": ["NA", "US", "DE"] * 10})
    OrdinalClassifier("knn(k=1)+round").fit(X, [3, 1, 2] * 10).save(tmp_path / "model")
    X.head(3).to_csv(tmp_path / "rows.csv", index=False)
    assert command("predict", tmp_path / "model", tmp_path / "rows.csv").split()[1:] == list("312")


def test_a_splitter_refuses_a_missing_group():
    with pytest.raises(ValueError, match="row 1 is missing"):
        list(ordkit.Splitter("by-group").split(groups=["a", None, "b"]))


def test_times_of_any_type_are_features_that_the_command_reads_too(tmp_path):
    steps = np.arange(40)
    y = steps // 10
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(9 * steps, "D")
    hours = pd.Timestamp("2024-01-01") + pd.to_timedelta(30 * steps, "min")
    for values in (
        days,
        days.date,
        days.tz_localize("Asia/Tokyo"),
        days.to_period("D"),
        hours.time,
        pd.to_timedelta(5 * steps, "h"),
    ):
        X = pd.DataFrame({"when": values})
        model = OrdinalClassifier("ridge+round").fit(X, y)
        assert [row[0] for row in model.report_["children"][0]["report"]["tables"][0]["rows"]] == [
            "when"
        ]
        model.save(tmp_path / "model")
        X.to_csv(tmp_path / "rows.csv", index=False)
        printed = command("predict", tmp_path / "model", tmp_path / "rows.csv").split()[1:]
        assert list(map(int, printed)) == list(model.predict(X))
        assert np.abs(model.predict(X) - y).mean() < 0.1


def test_a_model_of_datetimes_also_takes_days_since_1970():
    X = pd.DataFrame({"day": pd.to_datetime(["1970-01-02", "1970-01-12"])})
    model = OrdinalClassifier("knn(k=1)+round").fit(X, [0, 1])
    assert list(model.predict(pd.DataFrame({"day": [10, 2]}))) == [1, 0]


def test_messages_name_arguments_and_not_flags(table):
    X, y = table[FEATURES], table.y
    with pytest.raises(ordkit.Error, match=r"name the column with groups=$"):
        OrdinalClassifier("ridge+exact", inner_split="by-group").fit(X, y)
    with pytest.raises(ordkit.Error, match=r"name the column with group=$"):
        ordkit.compare(table, "y", split="by-group")
    with pytest.warns(ordkit.OrdkitWarning, match=r"leave it out with DataFrame\.drop$"):
        OrdinalClassifier("baseline").fit(X.assign(leak=y), y)


def test_compare_takes_a_list_of_features(table):
    listed = ordkit.compare(table, "y", models="ordered-logit", features=["a", "site"])
    assert listed.mae.equals(
        ordkit.compare(table[["a", "site", "y"]], "y", models="ordered-logit").mae
    )
