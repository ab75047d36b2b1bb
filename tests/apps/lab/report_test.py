"""Drives the HTML report in headless Chromium."""

import csv
import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

BUILD = Path(__file__).parents[3] / "build"
ATTACK = "</script><img src=x onerror=alert(1)>"
LEVELS = ["low", ATTACK, "<!--"]


def ordkit(*words):
    plugins = ["--plugin-dir", BUILD / "tests/fixtures/plugins"]
    command = [BUILD / "bin/ordkit", *plugins, *words]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = ["background-networking", "component-update", "sync", "gpu", "quic"]
    for flag in ["headless", "no-first-run", *(f"disable-{name}" for name in quiet)]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def table(tmp_path):
    draw = random.Random(1)
    with (tmp_path / "rows.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([ATTACK, "site", "day", "y"])
        for i in range(300):
            x = draw.gauss(0, 1)
            level = sum(x + draw.gauss(0, 0.4) > cut for cut in (-0.5, 0.5))
            writer.writerow([x, draw.choice(["a", ATTACK]), i % 30, LEVELS[level]])
    return [tmp_path / "rows.csv", "--target", "y", "--time", "day", "--levels", ",".join(LEVELS)]


def open_page(browser, path):
    """Opens every section, checks what every page must satisfy, and gives its text."""
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get(path.as_uri())
    browser.execute_async_script("""
        document.querySelectorAll("details").forEach((section) => { section.open = true; });
        setTimeout(arguments[0], 300);""")
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
    }
    assert {url for url in requests if not url.startswith("data:")} == {path.as_uri()}
    assert (
        browser.execute_script("return document.querySelectorAll('img, main b, main i').length")
        == 0
    )
    inked = browser.execute_script("""
        return [...document.querySelectorAll("canvas")].map((canvas) => canvas.getContext("2d")
            .getImageData(0, 0, canvas.width, canvas.height)
            .data.filter((byte) => byte).length);""")
    assert all(ink > 5000 for ink in inked)
    assert inked or browser.execute_script("return document.querySelector('svg') !== null")
    return browser.execute_script("return document.body.innerText")


@pytest.mark.parametrize("model", ["conformal(ordered-logit)", "knn+round"])
def test_a_row_and_a_score_show_their_numbers_and_keep_names_as_text(
    browser, table, tmp_path, model
):
    saved, rows, page = tmp_path / "model", table[0], tmp_path / "a.html"
    ordkit("fit", *table, "--model", model, "-o", saved)
    shown = ["--json", "--report", page]
    row = json.loads(ordkit("explain", saved, "--data", rows, "--row", "2", "--like", rows, *shown))
    text = open_page(browser, page)
    for part in ATTACK, f"y {row['prediction']}", f"{row['base']:.3f}", "The most similar rows":
        assert part in text

    scores = json.loads(ordkit("score", saved, rows, "--by", "site", *shown))
    text = open_page(browser, page)
    for each in scores, *scores["slices"]:
        assert f"{each['metrics']['mae']:.3f} ±{each['margins']['mae']:.3f}" in text
    assert text.count("Confusion matrix") == 3
    assert ATTACK in text


def test_a_comparison_shows_the_numbers_of_its_json(browser, table, tmp_path):
    models = ["knn+dijkstra", "ordered-logit", "corn(epochs=9)", "faulty", "faulty(throws)"]
    result = json.loads(
        ordkit("compare", *table, "--json", "--report", tmp_path / "a.html", "--models", *models)
    )
    text = open_page(browser, tmp_path / "a.html")
    assert text.startswith(result["verdict"])
    for part in (
        ATTACK,
        "Rows at each level",
        "Confusion matrix",
        "Error by level",
        "Bias by level",
        "Error by period",
        "Calibration",
        "cuts over the scores",
        "learning curve",
        "odds ratio",
        "Importance",
        "third-party series",
        "<i>row</i>",
        "faulty(throws) failed",
    ):
        assert part in text

    ranked = sorted(
        (model for model in result["models"] if "rank" in model), key=lambda model: model["rank"]
    )
    rows = browser.execute_script("""return [...document.querySelectorAll(".ranking tbody tr")]
        .map((row) => [...row.cells].map((cell) => cell.textContent));""")
    for row, model in zip(rows, ranked, strict=True):
        assert row[1] == model["spec"]
        shown = [*map(float, row[2].split("\u00b1")), float(row[4])]
        assert shown == pytest.approx(
            [model["metrics"]["mae"], model["margin"], model["metrics"]["macro-mae"]], abs=0.00051
        )
    drawn = browser.execute_script(
        "return Chart.getChart(document.querySelector('canvas')).data.datasets[0].data"
    )
    assert drawn[:3] == [model["metrics"]["mae"] for model in ranked[:3]]


def test_an_explanation_shows_importance_and_effects(browser, table, tmp_path):
    ordkit("fit", *table, "--model", "ordered-logit", "-o", tmp_path / "model")
    ordkit("explain", tmp_path / "model", "--data", table[0], "--report", tmp_path / "b.html")
    text = open_page(browser, tmp_path / "b.html")
    assert f"mostly from {ATTACK}" in text
    assert "Average effects" in text


def test_coefficients_are_a_forest_plot_and_a_spline_has_a_band(browser, tmp_path):
    trial = Path(__file__).parents[2] / "fixtures/inference/trial.csv"
    spec = 'mixed-logit(formula="spline(age,3) + arm + (1|site)")'
    ordkit("fit", trial, "--target", "y", "--model", spec, "-o", tmp_path / "model")
    ordkit("explain", tmp_path / "model", "--data", trial, "--report", tmp_path / "c.html")
    assert "effects of site (30)" in open_page(browser, tmp_path / "c.html")
    report = json.loads(ordkit("explain", tmp_path / "model", "--json"))["report"]

    def drawn(label):
        canvas = f"document.querySelector('canvas[aria-label$=\"{label}\"]')"
        return browser.execute_script(
            f"return Chart.getChart({canvas}).data.datasets.map(d => d.data)"
        )

    dots, bars = drawn("odds ratio")
    assert [[dot, *bar] for dot, bar in zip(dots, bars, strict=True)] == [
        row[-3:] for row in report["tables"][0]["rows"]
    ]
    (line,) = report["series"][0]["lines"]
    curves = [[point["y"] for point in points] for points in drawn("against age")]
    assert curves == [line["values"], line["low"], line["high"]]


def test_an_experiment_has_a_tab_for_each_comparison(browser, table, tmp_path):
    data = {"path": "rows.csv", "name": ATTACK, "target": "y", "time": "day", "levels": LEVELS}
    experiment = {"data": data, "splits": ["expanding", "chronological"], "models": "ridge+exact"}
    (tmp_path / "study.json").write_text(json.dumps(experiment))
    ordkit("run", tmp_path / "study.json")
    assert "5 folds of expanding" in open_page(browser, tmp_path / "study-results/report.html")
    browser.execute_script("document.querySelectorAll('nav button')[1].click()")
    assert "1 fold of chronological" in browser.execute_script("return document.body.innerText")
    assert browser.get_log("browser") == []


def test_several_data_sets_open_on_a_diagram_of_their_ranks(browser, table, tmp_path):
    data = [
        {"path": "rows.csv", "name": ATTACK, "target": "y", "levels": LEVELS, "ignore": ignored}
        for ignored in ([], "day", "site")
    ]
    models = ["ridge+exact", "knn(k=1)+round", "ordered-logit"]
    experiment = {"data": data, "splits": "holdout", "repeats": 2, "models": models}
    (tmp_path / "study.json").write_text(json.dumps(experiment))
    ordkit("run", tmp_path / "study.json")
    summary = json.loads((tmp_path / "study-results/results.json").read_text())["summary"]
    text = open_page(browser, tmp_path / "study-results/report.html")
    score = summary["rows"][2]["scores"]["ordered-logit"]
    for part in (
        summary["verdict"],
        f"{ATTACK} (3)",
        f"{score['mean']:.3f} \u00b1{score['sd']:.3f}",
        "corrected p",
    ):
        assert part in text

    lines = browser.execute_script("""return [...document.querySelectorAll("polyline")]
        .map((line) => [...line.points].map((point) => point.x));""")
    left, right = lines[0]
    ranks = [1 + 2 * (xs[0] - left) / (right - left) for xs in lines if len(xs) == 3]
    assert ranks == pytest.approx(list(summary["mean_ranks"].values()), abs=1e-4)
    browser.execute_script("document.querySelectorAll('nav button')[3].click()")
    assert "seed 0, the first of 2" in browser.execute_script("return document.body.innerText")
    assert browser.get_log("browser") == []
