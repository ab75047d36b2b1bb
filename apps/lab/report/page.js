// Draws the results that the page carries. An experiment has a tab for its summary, and one for
// each comparison.

function draw(results, chosen = 0) {
  const { summary, comparisons = [results] } = results;
  const tabs = summary ? [{ ...summary, kind: "summary", name: "Summary" }, ...comparisons] : comparisons;
  const tab = ({ name }, i) => {
    const button = element("button", name);
    button.setAttribute("aria-pressed", String(i === chosen));
    button.addEventListener("click", () => draw(results, i));
    return button;
  };
  const shown = tabs[chosen];
  const page = { row: rowPage, score: scorePage, summary: summaryPage }[shown.kind];
  for (const chart of Object.values(Chart.instances)) chart.destroy();
  document.title = `ordkit: ${shown.spec ?? shown.data ?? shown.name}`;
  document.querySelector("main").replaceChildren(element(
    "div",
    tabs.length > 1 && element("nav", tabs.map(tab)),
    summary?.repeats > 1 && chosen > 0 &&
      element("p.soft", `This is seed ${shown.seed}, the first of ${summary.repeats}. The summary has them all.`),
    (page ?? (shown.models ? comparisonPage : explanationPage))(shown),
  ));
}

draw(JSON.parse(document.getElementById("results").textContent));
