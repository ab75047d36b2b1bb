// Any component's report, whoever wrote the plugin, and the charts that both pages share.

function seriesChart({ name, x_label, y_label, x, lines, marks = [] }) {
  // Past the palette, colours only tell neighbours apart, so a legend would mislead.
  const many = lines.length > palette.length;
  const drawn = lines.map((line, i) => ({
    name: many ? null : show(line.name),
    points: line.values.map((y, at) => ({ x: x[at], y })),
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
  return figure(show(name), note, numericLines([...drawn, ...uprights], show(x_label), show(y_label), limits));
}

function componentReport(report, role) {
  const { name, parameters = {}, scalars = [], notes = [], tables = [], series = [], children = [] } = report;
  const settings = Object.entries(parameters).map(([key, value]) => `${key}=${show(value)}`);
  const scalar = (item) => element("div", element("dt", show(item.name)), element("dd", show(item.value, 7)));
  return element(
    "section.component",
    element("h3", role ? `${show(role)}: ${show(name)}` : show(name)),
    settings.length > 0 && element("p.soft", settings.join(", ")),
    scalars.length > 0 && element("dl", scalars.map(scalar)),
    notes.map((note) => element("p", show(note))),
    series.map(seriesChart),
    tables.map((item) => figure(show(item.name), null, table(item.columns, item.rows))),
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

function importanceChart(importance) {
  const most = 20;
  const items = importance
    .slice(0, most)
    .map(({ column, mae_increase, low, high }) => ({ name: column, value: mae_increase, low, high }));
  const which = importance.length > most ? `The top ${most} of ${importance.length} columns. ` : "";
  const note = `${which}Bars span the shuffles.`;
  return figure("Importance", note, intervalChart(items, "rise in MAE when shuffled"));
}
