const RANKED_REGIONS = 12;

function drawRanking() {
  const { measure, period, topic } = chosen;
  const found = data.regions
    .map((region, index) => ({ ...region, index, found: measured(measure, index, period, topic) }))
    .filter((region) => region.index && region.found);
  // Regions come largest first. Ranking all of them by a rate would put the noisiest on top.
  const candidates = measure === "authors" ? found : found.slice(0, RANKED_REGIONS);
  const top = d3.sort(candidates, (region) => -region.found.value).slice(0, RANKED_REGIONS);
  const rows = [...new Set([...top, ...found.filter((region) => region.index === chosen.region)])].map((region) =>
    element(
      "tr",
      { className: region.index === chosen.region ? "chosen" : "" },
      element("td", {}, element("button", { dir: "auto", onclick: () => choose({ region: region.index === chosen.region ? 0 : region.index }) }, region.name)),
      numberCell(measure, region.found),
    ),
  );
  const head = element("tr", {}, element("th", {}, "Largest regions"), element("th", { className: "n" }, MEASURES[measure].name));
  const table = [element("table", {}, head, ...rows), element("p", { className: "note" }, "Ranges are 90% intervals.")];
  document.getElementById("ranking").replaceChildren(...(rows.length ? table : []));
}
