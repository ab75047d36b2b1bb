// A saved model on new rows: its metrics, where it errs, each slice, and which columns have drifted.

const driftedColumns = ({ drift }) => drift.filter((column) => column.beyond_noise);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function metricList({ metrics, margins }) {
  const item = ([name, value]) =>
    element("div", element("dt", name), element("dd", `${fixed(value)} \u00b1${fixed(margins[name])}`));
  return element("dl", Object.entries(metrics).map(item));
}

function thresholdCalibration({ calibration: thresholds }) {
  if (thresholds.length === 0) return false;
  // With many levels, a few thresholds spread over the scale stand for the rest.
  const count = Math.min(thresholds.length, palette.length);
  const chosen = Array.from({ length: count }, (_, i) => thresholds[Math.floor(((i + 0.5) * thresholds.length) / count)]);
  const lines = chosen.map(({ above, bins }) => ({
    name: `above ${above}`,
    points: bins.map((bin) => ({ x: bin.predicted, y: bin.observed })),
  }));
  const rows = thresholds.map(({ above, predicted, observed, error }) => [above, ...[predicted, observed, error].map(percent)]);
  return element(
    "div",
    calibrationChart(lines, "probability of being above the threshold", "how often it was"),
    fold("Every threshold", () => table(["above", "predicted", "observed", "mean gap"], rows, (j) => j === 0), false),
  );
}

function predictionChart({ model_levels, level_weights, predicted_weights, target }) {
  const shares = (weights) => weights.map((weight) => (100 * weight) / sum(weights));
  const lines = [{ name: "predicted here", values: shares(predicted_weights) }, { name: "true in training", values: shares(level_weights) }];
  return figure("Levels", null, categoryLines(model_levels, lines, shorten(target, 40), "percent of rows"));
}

function driftSection(scores) {
  const most = 20;
  const shown = scores.drift.filter(({ drift }) => drift > 0).slice(0, most);
  if (shown.length === 0) return false;
  const items = shown.map(({ column, drift, beyond_noise }) =>
    ({ name: column, value: drift, low: 0, high: drift, colour: beyond_noise ? palette[1] : grey }));
  const note = `Orange: more than noise.${scores.drift.length > shown.length ? ` The furthest ${shown.length} of ${scores.drift.length} columns.` : ""}`;
  const rows = shown.map(({ column, drift, change }) => [column, fixed(drift), change]);
  return element(
    "div.grid",
    figure("Drift from training", note, intervalChart(items, "largest change in a share of the rows", { reference: 0 })),
    figure("What changed", null, table(["column", "drift", ""], rows, (j) => j !== 1)),
  );
}

function scoreDetails(whole, scores) {
  const { intervals } = scores;
  return scores.labelled_rows > 0 && [
    metricList(scores),
    intervals && element("p",
      `Intervals of ${show(100 * whole.coverage)}% hold the truth in ${percent(intervals.covered)} of the rows, ` +
      `and have ${intervals.mean_levels.toFixed(2)} levels on average.`),
    element(whole.levels.length > 12 ? "div" : "div.grid", confusionMatrix(whole, scores), thresholdCalibration(scores)),
  ];
}

function slicesSection(scores) {
  const { by, slices } = scores;
  const scored = slices.filter((slice) => slice.labelled_rows > 0);
  const items = scored.map(({ label, metrics, margins }) =>
    ({ name: label, value: metrics.mae, low: Math.max(0, metrics.mae - margins.mae), high: metrics.mae + margins.mae }));
  const means = [{ name: "prediction", values: slices.map((slice) => slice.mean_prediction) }];
  if (scored.length > 0) means.push({ name: "truth", values: slices.map((slice) => slice.mean_truth ?? null) });
  const summary = (slice) => [
    plural(slice.rows, "row"),
    slice.labelled_rows > 0 && `MAE ${fixed(slice.metrics.mae)}`,
    `${driftedColumns(slice).length} drifted`,
  ].filter(Boolean).join(", ");
  return [
    element("h2", `By ${by}`),
    element(
      "div.grid",
      items.length > 0 && items.length <= 200 && figure("Error", "Bars are 95% intervals, and the line is all the rows.",
        intervalChart(items, "MAE", { reference: scores.metrics.mae })),
      figure("Mean level", scalePhrase(scores).replace(", where", "Here"),
        categoryLines(slices.map((slice) => slice.label), means, shorten(by, 40), "mean level")),
    ),
    slices.map((slice) =>
      fold([slice.label, element("span.soft", summary(slice))], () => [scoreDetails(scores, slice), driftSection(slice)], false)),
  ];
}

function scorePage(scores) {
  const { spec, data, target, rows, labelled_rows, metrics, margins, drift, resampled } = scores;
  const drifted = `${driftedColumns(scores).length} of ${plural(drift.length, "column")} drifted from training by more than noise.`;
  const hasTruth = labelled_rows > 0;
  return [
    element("h1", hasTruth ? `${spec} predicts ${target} with an MAE of ${fixed(metrics.mae)} \u00b1${fixed(margins.mae)}.` : drifted),
    element("p.soft", `${plural(rows, "row")} of ${data}. `,
      hasTruth ? `\u00b1 is a 95% interval, from resampling ${resampled}. ${drift.length > 0 ? drifted : ""}` : `They have no ${target}.`),
    scoreDetails(scores, scores),
    element("h2", "Beside the training rows"),
    predictionChart(scores),
    driftSection(scores),
    scores.slices && slicesSection(scores),
    messages(scores),
  ];
}
