const HEAT_MAP_REGIONS = 15;

function drawHeatMap() {
  const { measure, topic } = chosen;
  const largest = d3.range(1, Math.min(data.regions.length, HEAT_MAP_REGIONS + 1));
  const regions = [...new Set([...largest, chosen.region])].filter(Boolean);
  const tiles = regions.flatMap((region) => series(measure, region, topic).map((tile) => ({ ...tile, region })));
  const published = tiles.filter((tile) => tile.value != null);
  if (periods.length < 2 || !published.length) return document.getElementById("heat-map").replaceChildren();
  const width = widthOf("heat-map");
  const marginLeft = Math.min(190, width * 0.36);
  const color = colourScale(measure, published.map((tile) => tile.value));
  const name = (region) => data.regions[region].name;
  const state = (tile) => (tile.note === "no_data" ? NOTES.no_data : described(measure, tile.value == null ? null : tile));
  const at = { x: "index", y: "region", title: (tile) => `${name(tile.region)}, ${tile.period}: ${state(tile)}` };
  const plot = Plot.plot({
    width,
    height: 22 * regions.length + 40,
    marginLeft,
    marginTop: 4,
    marginBottom: 36,
    color,
    style: { fontSize: "11px" },
    ariaLabel: "Regions by period",
    x: { ...periodAxis(periods, data.periodName, width - marginLeft), type: "band", round: false, padding: periods.length > 100 ? 0 : 0.04, domain: periods.map((period) => period.index) },
    y: { type: "band", domain: regions, padding: 0.08 },
    marks: [
      hatching("heat-withheld"),
      Plot.axisY({ label: null, tickSize: 0, tickFormat: name, lineWidth: marginLeft / 12, textOverflow: "ellipsis", fontWeight: (region) => (region === chosen.region ? 700 : 400) }),
      Plot.cell(tiles.filter((tile) => tile.note === "no_data"), { ...at, fill: "#eef0f2" }),
      Plot.cell(tiles.filter((tile) => tile.value == null && tile.note !== "no_data"), { ...at, fill: "url(#heat-withheld)" }),
      Plot.cell(published, { ...at, fill: "value" }),
    ],
  });
  const title = `${MEASURES[measure].name} in the largest regions, by ${data.periodName}`;
  showFigure("heat-map", title, scope("topic"), plot, colourKey(measure, color, ["withheld", "withheld"], ["land", "no data"]));
}
