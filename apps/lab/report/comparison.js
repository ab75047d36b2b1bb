// A comparison: the verdict and ranking, then where the errors lie, then each model.

const linesShown = 5;

const duration = (seconds) => (seconds < 1 ? `${Math.ceil(1000 * seconds)} ms` : `${seconds.toFixed(1)} s`);

function ranking(comparison, models) {
  const { metric, resampled, higher_is_better } = comparison;
  const ranked = models.filter((model) => model.rank);
  // The baseline is often so far behind that it would squeeze the others into one spot.
  const gap = (model) => model.behind?.by ?? 0;
  const others = ranked.filter((model) => model.spec !== "baseline");
  const reach = Math.max(...others.map((model) => gap(model) + model.margin));
  const charted = ranked.filter((model) => model.spec !== "baseline" || others.length < 2 || gap(model) < 3 * reach);
  const items = charted.map((model) => ({
    name: model.spec,
    value: model.metrics[metric],
    low: model.metrics[metric] - model.margin,
    high: model.metrics[metric] + model.margin,
    colour: model.behind?.beyond_noise ? grey : palette[0],
  }));
  const note =
    `Bars are 95% intervals, from resampling ${resampled.count.toLocaleString("en")} ${resampled.unit}. ` +
    "Blue: the best, and those whose paired gap to it could be noise." +
    (charted.length < ranked.length ? " The baseline is off the scale." : "");
  const chart = intervalChart(items, `${metric} (${higher_is_better ? "higher" : "lower"} is better)`);
  return [items.length > 0 && figure("Ranking", note, chart), rankingTable(comparison, models)];
}

function rankingTable({ metric, shown_metrics }, models) {
  const shown = shown_metrics ?? ["mae", "macro-mae", "accuracy", "within-1", "qwk", "rps"];
  const others = shown.filter((name) => name !== metric);
  const withMargin = (value, margin) => `${fixed(value)} \u00b1${fixed(margin)}`;
  const row = ({ rank, spec, metrics, margin, behind, fit_seconds, predict_seconds }) => [
    rank ?? "",
    spec,
    withMargin(metrics[metric], margin),
    behind ? withMargin(behind.by, behind.margin) + (behind.beyond_noise ? "" : " (noise)") : "",
    ...others.map((name) => fixed(metrics[name])),
    duration(fit_seconds + predict_seconds),
  ];
  const columns = ["", "model", metric, "behind best", ...others, "time"];
  return element("div.ranking", table(columns, models.map(row), (j) => j >= 1 && j <= 3));
}

/** The mean of `error(true value, predicted value)` at each true level. */
function byLevel({ level_values }, model, error) {
  const totals = level_values.map(() => ({ error: 0, weight: 0 }));
  for (const [truth, predicted, weight] of model.confusion) {
    totals[truth].error += weight * error(level_values[truth], level_values[predicted]);
    totals[truth].weight += weight;
  }
  return { name: model.spec, values: totals.map((total) => (total.weight > 0 ? total.error / total.weight : null)) };
}

function errorCharts(comparison, models) {
  const { levels, folds, metric, by_time } = comparison;
  const contenders = models.filter((model) => model.spec !== "baseline" || models.length === 1);
  const best = contenders.slice(0, linesShown);
  const which = best.length < contenders.length ? `The best ${best.length} models. ` : "";
  const perLevel = (error, yTitle) =>
    categoryLines(levels, best.map((model) => byLevel(comparison, model, error)), "true level", yTitle);
  const perFold = best.map(({ spec, folds: scores }) => ({
    name: spec,
    values: scores.map((score) => score.metrics[metric] ?? null),
  }));
  const period = by_time ? "period" : "fold";
  const foldNames = folds.map(({ label }) => (by_time ? label.split(" to ")[0] : label));
  return element(
    "div.grid",
    levelDistribution(comparison),
    figure("Error by level", which, perLevel((truth, predicted) => Math.abs(predicted - truth), "MAE")),
    figure("Bias by level", `${which}Above 0, predictions are too high.`,
      perLevel((truth, predicted) => predicted - truth, "mean of predicted \u2212 true")),
    folds.length > 1 && figure(`Error by ${period}`, which,
      categoryLines(foldNames, perFold, by_time ? "start of the test period" : "test fold", metric)),
    calibration(contenders),
  );
}

/** A model keeps the colour that it has in the other charts. */
function calibration(models) {
  const lines = models
    .map(({ spec, calibration: bins }, place) => ({
      name: spec,
      points: bins.map((bin) => ({ x: bin.predicted, y: bin.observed })),
      style: lineStyle(Math.min(place, linesShown)),
    }))
    .filter((line, place, all) =>
      line.points.length > 0 && (place < linesShown || all.findIndex((other) => other.points.length > 0) === place));
  if (lines.length === 0) return null;
  return calibrationChart(lines, "probability given to a level", "how often it was the true level");
}

function modelSection(comparison, model, open) {
  const { metric, folds } = comparison;
  const title = [model.spec, element("span.soft", `${metric} ${fixed(model.metrics[metric])}`)];
  const build = () => [
    element("p.soft", model.resolved),
    confusionMatrix(comparison, model),
    model.report && folds.length > 1 && element("p.soft", `What follows is from the last fold: ${folds.at(-1).label}.`),
    model.importance?.some((column) => column.mae_increase !== 0) && importanceChart(model.importance),
    model.report && safeReport(model.report),
  ];
  return fold(title, build, open);
}

function comparisonPage(comparison) {
  const { verdict, data, rows, features, levels, target, split, folds } = comparison;
  const place = (model) => model.rank ?? Number.MAX_SAFE_INTEGER;
  const models = comparison.models.filter((model) => !model.error).sort((a, b) => place(a) - place(b));
  const failed = comparison.models.filter((model) => model.error);
  const tested = plural(sum(folds.map((item) => item.test_rows)), "test row");
  const where = split === "test file" ? `from ${folds[0].label}` : `in ${plural(folds.length, "fold")} of ${split}`;
  const warned = comparison.warnings.length > 0 ? ` See ${plural(comparison.warnings.length, "warning")} at the end.` : "";
  return [
    element("h1", verdict),
    element("p.soft",
      `${data}: ${plural(rows, "row")}, ${plural(features, "feature")}, ${levels.length} levels of ${target}; ` +
      `${tested} ${where}.${warned}`),
    ranking(comparison, models),
    failed.map((model) => element("p.failed", `${model.spec} failed: ${model.error}`)),
    element("h2", "Where the errors lie"),
    errorCharts(comparison, models),
    element("h2", "Each model"),
    models.map((model, i) => modelSection(comparison, model, i === 0)),
    messages(comparison),
  ];
}
