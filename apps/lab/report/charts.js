// The few kinds of chart that the report uses, on Chart.js.

// Okabe and Ito's colours, which stay apart under every common form of colour blindness.
const palette = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const grey = "#8792a3";
const ink = "#1c2430";
const pointStyles = ["circle", "rect", "triangle", "rectRot", "crossRot", "star"];

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = "#566173";
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.plugins.legend.labels.boxWidth = 14;

const axis = (text, more = {}) => ({ title: { display: true, text }, grid: { color: "#edf0f4" }, ...more });

/** Long names are cut to what the chart's width has room for; the tooltip has them whole. */
const nameTicks = (names, more = {}) => ({
  callback(index) {
    return shorten(names[index], Math.max(8, Math.floor(this.chart.width / 22)));
  },
  maxRotation: names.every((name) => name.length <= 4) ? 0 : 50,
  ...more,
});

function plot(height, description, config) {
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", description);
  const box = element("div.plot", canvas);
  box.style.height = `${height}px`;
  // Chart.js measures its box, which is in the page only once the caller has returned.
  queueMicrotask(() => new Chart(canvas, config));
  return box;
}

function barChart(labels, values, xTitle, yTitle, colours = palette[0]) {
  return plot(240, `${yTitle} by ${xTitle}`, {
    type: "bar",
    data: { labels, datasets: [{ data: values, backgroundColor: colours, maxBarThickness: 70 }] },
    options: {
      plugins: { legend: { display: false } },
      scales: { x: axis(xTitle, { grid: { display: false }, ticks: nameTicks(labels) }), y: axis(yTitle) },
    },
  });
}

/** Around 1, with round ratios as ticks. */
function logAxis(items) {
  const ends = items.flatMap(({ value, low, high }) => [value, low ?? value, high ?? value]);
  const [min, max] = [Math.min(1, ...ends) / 1.05, Math.max(1, ...ends) * 1.05].map((end) => Math.min(Math.max(end, 1e-6), 1e6));
  const steps = max / min > 1000 ? [1] : max / min > 8 ? [1, 2, 5] : max / min > 2 ? [1, 1.5, 2, 3, 5, 7] : [1, 1.1, 1.25, 1.5, 6, 7, 8, 9];
  const values = Array.from({ length: 13 }, (_, i) => steps.map((step) => step * 10 ** (i - 6))).flat();
  const ticks = values.filter((value) => value >= min && value <= max).map((value) => ({ value }));
  return {
    type: "logarithmic",
    min,
    max,
    afterBuildTicks: (scale) => (scale.ticks = ticks),
    ticks: { callback: (value) => show(value, 3), maxRotation: 0 },
  };
}

/** One row for each of `items`: {name, value, low, high, colour}. A line marks `reference`. */
function intervalChart(items, xTitle, { reference = null, logarithmic = false } = {}) {
  const names = items.map((item) => item.name);
  const colours = items.map((item) => item.colour ?? palette[0]);
  const dots = { type: "line", data: items.map((item) => item.value), showLine: false, pointRadius: 5 };
  const bars = { data: items.map((item) => [item.low ?? item.value, item.high ?? item.value]), barThickness: 3 };
  const label = ({ dataIndex }) => {
    const { value, low, high } = items[dataIndex];
    return `${show(value)} (${show(low)} to ${show(high)})`;
  };
  const beforeDatasetsDraw = ({ ctx, chartArea, scales }) => {
    ctx.fillStyle = grey;
    ctx.fillRect(scales.x.getPixelForValue(reference) - 0.5, chartArea.top, 1, chartArea.height);
  };
  const span = reference === null ? {} : { suggestedMin: reference, suggestedMax: reference };
  return plot(70 + 24 * items.length, xTitle, {
    type: "bar",
    plugins: reference === null ? [] : [{ id: "reference", beforeDatasetsDraw }],
    data: { labels: names, datasets: [dots, bars].map((set) => ({ ...set, backgroundColor: colours })) },
    options: {
      indexAxis: "y",
      plugins: { legend: { display: false }, tooltip: { callbacks: { label } } },
      scales: {
        x: axis(xTitle, { beginAtZero: false, grace: "3%", ...span, ...(logarithmic && logAxis(items)) }),
        y: { grid: { display: false }, ticks: nameTicks(names, { autoSkip: false, color: ink }) },
      },
    },
  });
}

/** A bar for each of `items`: {name, from, to}. */
function waterfallChart(items, xTitle) {
  const names = items.map((item) => item.name);
  const backgroundColor = items.map(({ from, to }) => palette[to > from ? 0 : 1]);
  const label = ({ dataIndex }) => show(items[dataIndex].to - items[dataIndex].from, 3);
  return plot(70 + 24 * items.length, xTitle, {
    type: "bar",
    data: { labels: names, datasets: [{ data: items.map(({ from, to }) => [from, to]), backgroundColor }] },
    options: {
      indexAxis: "y",
      plugins: { legend: { display: false }, tooltip: { callbacks: { label } } },
      scales: {
        x: axis(xTitle, { beginAtZero: false, grace: "3%" }),
        y: { grid: { display: false }, ticks: nameTicks(names, { autoSkip: false, color: ink }) },
      },
    },
  });
}

const lineStyle = (i) => ({
  borderColor: palette[i % palette.length],
  backgroundColor: palette[i % palette.length],
  pointStyle: pointStyles[i % pointStyles.length],
  borderWidth: 2,
});

const legend = (filter = () => true) => ({
  labels: {
    filter,
    generateLabels: (chart) =>
      Chart.defaults.plugins.legend.labels
        .generateLabels(chart)
        .map((item) => ({ ...item, text: shorten(item.text, 34) })),
  },
});

/** `lines` are {name, values}, with a value for each of `labels`. */
function categoryLines(labels, lines, xTitle, yTitle) {
  const datasets = lines.map(({ name, values }, i) => ({ label: name, data: values, ...lineStyle(i) }));
  return plot(310, `${yTitle} by ${xTitle}`, {
    type: "line",
    data: { labels, datasets },
    options: {
      plugins: { legend: legend() },
      scales: { x: axis(xTitle, { offset: true, ticks: nameTicks(labels) }), y: axis(yTitle) },
    },
  });
}

/** `lines` are {name, points, style}. Those without a name stay out of the legend. */
function numericLines(lines, xTitle, yTitle, limits = {}) {
  const datasets = lines.map(({ name, points, style }, i) => ({
    label: name ?? "",
    data: points,
    showLine: true,
    pointRadius: points.length > 30 ? 0 : 3,
    ...lineStyle(i),
    ...style,
  }));
  return plot(310, `${yTitle} against ${xTitle}`, {
    type: "scatter",
    data: { datasets },
    options: {
      plugins: { legend: legend((item) => item.text !== "") },
      scales: { x: axis(xTitle, limits.x), y: axis(yTitle, limits.y) },
    },
  });
}
