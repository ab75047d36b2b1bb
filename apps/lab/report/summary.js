// An experiment's summary: mean ranks over data sets, then the tables of scores and of pairs.

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity));
  return node;
}

/** The better half of the models is named on the left, and the worse half on the right. */
function criticalDifferenceDiagram({ mean_ranks, cliques }) {
  const ranked = Object.entries(mean_ranks).sort(([, a], [, b]) => a - b);
  const label = ([spec, rank]) => `${shorten(spec, 40)} (${rank.toFixed(2)})`;
  const half = Math.ceil(ranked.length / 2);
  const room = (models) => 24 + 8 * Math.max(...models.map((model) => label(model).length));
  const [left, length, top] = [room(ranked.slice(0, half)), 380, 28];
  const width = left + length + room(ranked.slice(half));
  const namesTop = top + 26 + 9 * cliques.length;
  const x = (rank) => left + (length * (rank - 1)) / (ranked.length - 1);
  const line = (points, stroke = grey, weight = 1) =>
    shape("polyline", { points: points.join(" "), fill: "none", stroke, "stroke-width": weight, "stroke-linecap": "round" });
  const text = (at, y, anchor, ...content) => shape("text", { x: at, y, "text-anchor": anchor }, content);

  const ticks = ranked.map((_, i) => i + 1).filter((rank) => (rank - 1) % Math.ceil(ranked.length / 16) === 0);
  const name = (model, place) => {
    const isBetter = place < half;
    const y = namesTop + 22 * (isBetter ? place : ranked.length - 1 - place);
    const [end, side] = isBetter ? [left - 10, -1] : [left + length + 10, 1];
    return [
      line([x(model[1]), top, x(model[1]), y, end, y]),
      text(end + 6 * side, y + 5, isBetter ? "end" : "start", label(model), shape("title", {}, model[0])),
    ];
  };
  const bar = (clique, i) => {
    const y = top + 14 + 9 * i;
    return line([x(mean_ranks[clique[0]]) - 3, y, x(mean_ranks[clique.at(-1)]) + 3, y], palette[0], 4);
  };
  return element("div.scroll", shape(
    "svg",
    { width, height: namesTop + 22 * half, role: "img", "aria-label": "Critical-difference diagram" },
    line([left, top, left + length, top], ink),
    ticks.map((rank) => [line([x(rank), top - 5, x(rank), top], ink), text(x(rank), top - 10, "middle", rank)]),
    ranked.map(name),
    cliques.map(bar),
  ));
}

function summaryTable({ caption, header, body, footer, name_columns }) {
  const cell = (tag, { text, bold }, j) => element(`${tag}${j < name_columns ? ".text" : ""}${bold ? ".bold" : ""}`, text);
  const rows = (part, tag, lines) => element(part, lines.map((line) => element("tr", line.map((each, j) => cell(tag, each, j)))));
  const grid = element("table", rows("thead", "th", header), rows("tbody", "td", body), rows("tfoot", "td", footer));
  return [element("p.soft", caption), element("div.scroll", grid)];
}

function summaryPage(summary) {
  const metrics = [summary, ...summary.other_metrics];
  const section = (of, i) => [
    i > 0 && [element("h2", of.metric), of.verdict && element("p", of.verdict)],
    of.mean_ranks && figure(
      `Critical-difference diagram of ${of.metric}`,
      "Mean ranks; 1 is best. A bar joins models that Wilcoxon's test, with Holm's correction, cannot tell apart at 5%.",
      criticalDifferenceDiagram(of),
    ),
    summaryTable(of.tables[0]),
    of.pairs && fold("Each pair of models", () => summaryTable(of.tables[1]), false),
  ];
  const plain = `${plural(summary.data_sets, "data set")} under ${plural(summary.repeats, "seed")}`;
  return [element("h1", summary.verdict ?? plain), metrics.map(section)];
}
