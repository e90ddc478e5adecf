const capitalsShown = () => data.capitals.filter((capital) => !chosen.region || capital.region === chosen.region);
const inCapital = (measure, capital, period) => reading(measure, capital.rows[period], period);

function drawCapitals(id) {
  const { period } = chosen;
  const [shown, more] = firstFew(id, capitalsShown(), 6);
  const numbers = (read) => ["authors", ...MOODS].map((measure) => numberCell(measure, read(measure)));
  const rows = shown.flatMap((capital) => [
    element(
      "tr",
      { className: "paired" },
      element("td", {}, chooser(id, "region", capital.region, regions[capital.region].name)),
      ...numbers((measure) => measured(measure, capital.region, period, 0)),
    ),
    element(
      "tr",
      {},
      element("td", { className: "within" }, element("bdi", {}, capital.city)),
      ...numbers((measure) => inCapital(measure, capital, period)),
    ),
  ]);
  const heads = ["Region, then its capital", ...[[People, "n"], ...MOOD_HEADS]];
  const body = rows.length
    ? [table(heads, rows), more, note("A region's figures include its capital.")]
    : [nothing("No capital has published figures here.")];
  byId(id).replaceChildren(element("h3", {}, "Side by side"), note(`All topics · ${scope("period")}`), ...body);
}

function drawCapitalMood(id) {
  const [capital] = capitalsShown();
  if (!capital) return byId(id).replaceChildren();
  const measure = MOODS.length ? moodMeasure() : "authors";
  const points = charted.map((period) => ({ ...period, ...inCapital(measure, capital, period.index) }));
  const lines = [
    lineOf(measure, points, { name: isolated(capital.city), symbol: d3.symbolCircle }),
    lineOf(measure, series(measure, capital.region, 0), {
      name: regionName(capital.region),
      colour: "#7d8894",
      symbol: d3.symbolSquare,
    }),
  ];
  showFigure(id, {
    title: `${MEASURES[measure].name}, by ${data.unit}`,
    subtitle: `${lines[0].name} and ${lines[1].name}`,
    ...lineChart(id, lines),
  });
}
