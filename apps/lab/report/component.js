// Any component's report, whoever wrote the plugin, and the charts that the pages share.

function seriesChart({ name, x_label, y_label, x, lines, marks = [] }) {
  // Past the palette, colours only tell neighbours apart, so a legend would mislead.
  const many = lines.length > palette.length;
  const points = (values) => values.map((y, at) => ({ x: x[at], y }));
  const bands = lines.flatMap(({ low, high }, i) => {
    const style = { order: 1, pointRadius: 0, borderWidth: 0, backgroundColor: `${palette[i % palette.length]}33` };
    return low ? [{ points: points(low), style }, { points: points(high), style: { ...style, fill: "-1" } }] : [];
  });
  const drawn = lines.map((line, i) => ({
    name: many ? null : show(line.name),
    points: points(line.values),
    style: marks.length > 0 && {
      fill: true,
      pointRadius: 0,
      borderWidth: 1,
      backgroundColor: `${palette[i % palette.length]}44`,
    },
  }));
  const heights = lines.flatMap((line) => line.values);
  const low = heights.reduce((a, b) => Math.min(a, b), 0);
  const high = heights.reduce((a, b) => Math.max(a, b), heights.length > 0 ? low : 1);
  const uprights = marks.map((mark, i) => ({
    name: show(mark.name),
    points: mark.values.flatMap((at) => [{ x: at, y: low }, { x: at, y: high }, { x: at, y: null }]),
    style: {
      order: -1,
      pointRadius: 0,
      borderWidth: 1.5,
      borderColor: i === 0 ? ink : grey,
      backgroundColor: i === 0 ? ink : "#fff",
      borderDash: i === 0 ? [] : [4, 4],
    },
  }));
  const note = many && `From left to right: ${show(lines[0].name)} to ${show(lines.at(-1).name)}.`;
  const limits = { x: { bounds: "data", ticks: { includeBounds: false } } };
  return figure(show(name), note || (bands.length > 0 && "With a 95% band."), numericLines([...drawn, ...uprights, ...bands], show(x_label), show(y_label), limits));
}

function forestPlot({ columns, rows, forest, are_ratios }) {
  const most = 60;
  const [value, low, high] = forest.map((column) => columns.indexOf(column));
  const items = rows
    .filter((row) => typeof row[value] === "number")
    .map((row) => ({ name: show(row[0]), value: row[value], low: row[low], high: row[high] }));
  const scale = { reference: are_ratios ? 1 : 0, logarithmic: are_ratios };
  const build = (some) => intervalChart(some, show(forest[0]), scale);
  if (items.length <= most) return items.length > 0 && build(items);
  const pages = Array.from({ length: Math.ceil(items.length / most) }, (_, i) => items.slice(i * most, (i + 1) * most));
  return pages.map((some, i) => fold(`${some[0].name} to ${some.at(-1).name}`, () => build(some), i === 0));
}

function reportTable(item) {
  const { name, columns, rows } = item;
  const shown = columns.map((_, j) => j).filter((j) => rows.length === 0 || rows.some((row) => row[j] !== null));
  const isText = (k) => rows.some((row) => typeof row[shown[k]] === "string");
  const build = () => table(shown.map((j) => columns[j]), rows.map((row) => shown.map((j) => row[j])), isText);
  if (item.is_listing) return fold(`${show(name)} (${rows.length})`, build, rows.length <= 30);
  return figure(show(name), null, item.forest && forestPlot(item), build());
}

function componentReport(report, role) {
  const { name, parameters = {}, scalars = [], notes = [], tables = [], series = [], children = [] } = report;
  const settings = Object.entries(parameters)
    .filter(([, value]) => value !== "")
    .map(([key, value]) => `${key}=${show(value)}`);
  const scalar = (item) => element("div", element("dt", show(item.name)), element("dd", show(item.value, 7)));
  return element(
    "section.component",
    element("h3", role ? `${show(role)}: ${show(name)}` : show(name)),
    settings.length > 0 && element("p.soft", settings.join(", ")),
    scalars.length > 0 && element("dl", scalars.map(scalar)),
    notes.map((note) => element("p", show(note))),
    series.map(seriesChart),
    tables.map(reportTable),
    children.map((child) => safeReport(child.report, child.role)),
  );
}

/** One plugin's malformed report must not take the page with it. */
function safeReport(report, role) {
  try {
    return componentReport(report, role);
  } catch (failure) {
    return element("p.failed", `This component's report is malformed: ${failure.message}`);
  }
}

function levelDistribution({ levels, level_weights, target }) {
  return figure("Rows at each level", null, barChart(levels, level_weights, shorten(target, 40), "rows (weighted)"));
}

function confusionMatrix({ levels }, { confusion }) {
  const mostLevels = 120;
  if (levels.length > mostLevels) return element("p.soft", "There are too many levels for a confusion matrix.");
  const cells = levels.map(() => levels.map(() => 0));
  for (const [truth, predicted, weight] of confusion) cells[truth][predicted] = weight;
  const totals = cells.map(sum);
  const cell = (i, j) => ({
    text: cells[i][j] > 0 ? show(cells[i][j], 3) : "",
    shade: cells[i][j] > 0 ? 0.08 + (0.92 * cells[i][j]) / totals[i] : 0,
    diagonal: i === j,
  });
  return figure("Confusion matrix", "A row for each true level, shaded by its share of that row.",
    heatTable("true \\ predicted", levels, levels, cell));
}

function calibrationChart(lines, xTitle, yTitle) {
  const style = { borderColor: grey, borderDash: [4, 4], borderWidth: 1, pointRadius: 0 };
  const diagonal = { points: [{ x: 0, y: 0 }, { x: 1, y: 1 }], style };
  const unit = { min: 0, max: 1 };
  return figure("Calibration", "On the dashed line, a probability means what it says.",
    numericLines([...lines, diagonal], xTitle, yTitle, { x: unit, y: unit }));
}

/** Empty if the levels are their own values. Else it says what a mean of them counts. */
function scalePhrase({ levels, level_values }) {
  if (levels.every((level, k) => Number(level) === level_values[k])) return "";
  return `, where ${levels[0]} counts as ${level_values[0]} and ${levels.at(-1)} as ${level_values.at(-1)}`;
}

function importanceChart(importance) {
  const most = 20;
  const items = importance
    .slice(0, most)
    .map(({ column, mae_increase, low, high }) => ({ name: column, value: mae_increase, low, high }));
  const which = importance.length > most ? `The top ${most} of ${importance.length} columns. ` : "";
  const note = `${which}Bars span the shuffles.`;
  return figure("Importance", note, intervalChart(items, "rise in MAE when shuffled"));
}
