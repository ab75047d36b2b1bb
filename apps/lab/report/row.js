// One row: its level and how sure that is, what raised and lowered it, and the rows most like it.

const rowNames = ({ names }) =>
  names.filter(([, text]) => text).map(([column, text], i) => (i === 0 ? text : `${column} ${text}`)).join(", ");
const withSign = (value) => (value === 0 ? "0" : `${value > 0 ? "+" : "\u2212"}${Math.abs(value).toFixed(3)}`);

function probabilityChart({ levels, probabilities, prediction, interval, target }) {
  if (probabilities.length === 0) return false;
  const [low, high] = [interval?.low ?? prediction, interval?.high ?? prediction].map((level) => levels.indexOf(level));
  const colour = (level, k) => (level === prediction ? palette[0] : k >= low && k <= high ? palette[5] : grey);
  const note = `Dark blue: the prediction.${high > low ? " Light blue: the rest of the interval." : ""}`;
  const percents = probabilities.map((share) => 100 * share);
  return figure("Probabilities", note, barChart(levels, percents, shorten(target, 40), "percent", levels.map(colour)));
}

/** A waterfall: each bar starts where the one above it ended. */
function reasonsChart(row) {
  const most = 12;
  const moving = row.columns.filter(({ why }) => why !== 0);
  if (moving.length === 0) return element("p.soft", "No column moves this row from a typical one.");
  const steps = moving.slice(0, most).map(({ column, value, why }) => ({ name: `${column} = ${value}`, why }));
  const rest = moving.slice(most);
  if (rest.length > 0) steps.push({ name: `${rest.length} more`, why: sum(rest.map(({ why }) => why)) });
  let reached = row.base;
  const items = steps.map(({ name, why }) => ({ name, from: reached, to: (reached += why) }));
  const what = row.probabilities.length > 0 ? "expected level" : "level";
  const note = `Blue raises, orange lowers: from a typical row's ${what}, ${fixed(row.base)}, to this row's, ${fixed(row.expected_level)}${scalePhrase(row)}.`;
  return figure("What raised and lowered it", note, waterfallChart(items, what));
}

function changesTable({ columns }) {
  const point = (found) => (found ? `${found.at} (to ${found.to})` : null);
  const searched = columns.filter((column) => "rises" in column && (column.why !== 0 || column.rises || column.falls));
  const rows = searched.map(({ column, value, typical, why, rises, falls }) =>
    [column, value, point(rises), point(falls), typical, withSign(why)]);
  const note = "Each column changed alone: the nearest value within its training range, or the commonest category." +
    (searched.length < columns.length ? ` The other ${columns.length - searched.length} have little or no effect.` : "");
  const header = ["column", "value", "rises at", "falls at", "typical", "effect"];
  return figure("What would change the level", note, table(header, rows, (j) => j !== 1 && j < 4));
}

function similarTable({ like, target, truth, prediction }) {
  const own = ["", "this row", "", truth ?? "", prediction, ...like.own_cells];
  const others = like.rows.map((row) =>
    [String(row.row), rowNames(row), fixed(row.distance), row.truth ?? "", row.prediction, ...row.cells]);
  const header = ["row", "", "distance", target, "predicted", ...like.columns];
  const note = `Among the rows of ${like.data}, where an average one is at distance 1. Columns count by how much they move the model.`;
  return figure("The most similar rows", note, table(header, [own, ...others], (j) => j === 1));
}

function rowPage(row) {
  const { spec, data, target, prediction, interval, truth } = row;
  const range = interval && (interval.low === interval.high ? `${interval.low} alone` : `${interval.low} to ${interval.high}`);
  return [
    element("h1", `${rowNames(row) || `Row ${row.row}`}: ${target} ${prediction}`),
    element("p.soft",
      interval ? `Its interval is ${range}; over all rows, such intervals hold the truth ${show(100 * interval.coverage)}% of the time. ` : "",
      truth === undefined ? "" : `The table says ${truth}. `,
      `Row ${row.row} of ${data}, by ${spec}.`),
    element("div.grid", probabilityChart(row), reasonsChart(row)),
    row.like && similarTable(row),
    changesTable(row),
    messages(row),
  ];
}
