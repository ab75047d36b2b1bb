// One saved model: which columns matter, which way they push, and what its components report.

function effectsTable({ effects: all, levels, has_probabilities }) {
  const most = 60;
  const effects = all.filter((effect) => effect.level !== null);
  const unknown = all.filter((effect) => effect.level === null).map((effect) => `${effect.column} (${effect.change})`);
  const strongest = [...effects].sort((a, b) => Math.abs(b.level) - Math.abs(a.level)).slice(0, most);
  const largest = strongest.flatMap((effect) => effect.probabilities).reduce((a, b) => Math.max(a, Math.abs(b)), 1e-12);
  const signed = (value, digits) => `${value > 0 ? "+" : "\u2212"}${Math.abs(value).toFixed(digits)}`;
  const cell = (i, j) => {
    const { level, level_margin, probabilities, probability_margins } = strongest[i];
    const within = (margin, digits) => (level_margin === undefined ? "" : ` \u00b1${margin.toFixed(digits)}`);
    if (j === 0) return { text: signed(level, 2) + within(level_margin, 2), shade: 0 };
    const change = probabilities[j - 1];
    const text = signed(100 * change, 1) + within(100 * probability_margins?.[j - 1], 1);
    return { text: Math.abs(change) < 0.0005 ? "" : text, shade: (0.9 * change) / largest };
  };
  const what = has_probabilities ? "probability" : "share of the predictions";
  const note =
    `The change in the mean level, then in each level's ${what}, in percentage points.` +
    (effects.some((effect) => "level_margin" in effect) ? " \u00b1 is a 95% interval." : "") +
    (effects.length > most ? ` The strongest ${most} of ${effects.length}.` : "") +
    (unknown.length > 0 ? ` Not estimated, as the model makes no use of them: ${unknown.slice(0, most).join(", ")}.` : "");
  const names = strongest.map((effect) => `${effect.column}: ${effect.change}`);
  return figure("Average effects", note, heatTable("column: change", names, ["mean", ...levels], cell));
}

function schemaTable({ schema = [] }) {
  if (!schema.some((column) => "missing" in column)) return false;
  const rows = schema.map(({ column, kind, monotone, missing, values }) =>
    [column, monotone ? `${kind}, ${monotone}` : kind, `${(100 * missing).toFixed(1)}%`, values]);
  const build = () => table(["column", "kind", "missing", "values in training"], rows, (j) => j !== 2);
  return fold(`The ${plural(schema.length, "column")}`, build, schema.length <= 20);
}

function explanationPage(explanation) {
  const { spec, target, levels, schema, importance, effects, data, rows, mae } = explanation;
  const leading = (importance ?? []).filter((item) => item.mae_increase > 0).slice(0, 3);
  const source = leading.length > 0
    ? `mostly from ${new Intl.ListFormat("en").format(leading.map((item) => item.column))}`
    : `from ${plural(schema.length, "column")}`;
  const measured = data ? ` Measured on ${plural(rows, "row")} of ${data}${importance ? `, with MAE ${fixed(mae)}` : ""}.` : "";
  return [
    element("h1", `${spec} predicts ${target} ${source}.`),
    element("p.soft", `${levels.length} levels, from ${levels[0]} to ${levels.at(-1)}.${measured}`),
    element("div.grid", importance && importanceChart(importance), levelDistribution(explanation)),
    effects && effectsTable(explanation),
    element("h2", "The fit"),
    schemaTable(explanation),
    safeReport(explanation.report),
    messages(explanation),
  ];
}
