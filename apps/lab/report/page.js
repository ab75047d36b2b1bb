// Draws the results that the page carries. An experiment has a tab for each comparison.

function draw(results, chosen = 0) {
  const comparisons = results.comparisons ?? [results];
  const tab = (comparison, i) => {
    const button = element("button", comparison.name);
    button.setAttribute("aria-pressed", String(i === chosen));
    button.addEventListener("click", () => draw(results, i));
    return button;
  };
  const shown = comparisons[chosen];
  for (const chart of Object.values(Chart.instances)) chart.destroy();
  document.title = `ordkit: ${shown.models ? shown.data : shown.spec}`;
  document.querySelector("main").replaceChildren(element(
    "div",
    comparisons.length > 1 && element("nav", comparisons.map(tab)),
    ({ row: rowPage, score: scorePage }[shown.kind] ?? (shown.models ? comparisonPage : explanationPage))(shown),
  ));
}

draw(JSON.parse(document.getElementById("results").textContent));
