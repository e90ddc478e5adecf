const HEAT_MAP_REGIONS = 15;
// With thousands of tiles, marking the chosen period would slow the slider.
const MARKS_PERIOD = periods.length <= 120;
const HEAT_MAP_FOLLOWS = `region topic measure${MARKS_PERIOD ? " period" : ""}`;

function drawHeatMap(id, measure) {
  const { topic } = chosen;
  const rows = [...new Set([...places.slice(0, HEAT_MAP_REGIONS).map((place) => place.index), chosen.region])].filter(
    Boolean,
  );
  const tiles = rows.flatMap((region) => series(measure, region, topic).map((tile) => ({ ...tile, region })));
  const largest = places.length > HEAT_MAP_REGIONS ? `The ${HEAT_MAP_REGIONS} largest regions · ` : "";
  const caption = {
    title: `${MEASURES[measure].name}, by region and ${data.unit}`,
    subtitle: largest + scope("topic"),
  };
  if (!tiles.some(hasValue)) return showFigure(id, { ...caption, plot: whyEmpty(tiles, data.unit) });
  const width = widthOf(id);
  const name = (row) => regions[rows[row]].name;
  const marginLeft = nameMargin(
    rows.map((_, row) => name(row)),
    width,
  );
  const colour = colourScale(
    measure,
    tiles.map((tile) => tile.value),
  );
  const inset = (width - marginLeft) / charted.length > 8 ? 0.5 : 0;
  const at = { x1: (tile) => tile.index - 0.5, x2: (tile) => tile.index + 0.5, y: (tile) => rows.indexOf(tile.region) };
  const flagged = data.alerts.filter(
    (alert) => rows.includes(alert.region) && alert.topic === topic && (alert.kind === "mood_drop") === isMood(measure),
  );
  const plot = Plot.plot({
    width,
    height: 20 * rows.length + 44,
    marginLeft,
    marginRight: 14,
    marginTop: 8,
    marginBottom: 36,
    style: PLOT_STYLE,
    color: { type: "identity" },
    x: periodAxis(charted, data.unit, width - marginLeft),
    y: { type: "band", domain: d3.range(rows.length), padding: 0.08 },
    marks: [
      () => patterns(id),
      nameAxis(name, marginLeft, rows.indexOf(chosen.region)),
      Plot.barX(tiles, {
        ...at,
        insetLeft: inset,
        insetRight: inset,
        shapeRendering: "crispEdges",
        fill: (tile) => (tile.state === "value" ? colour(tile.value) : stateFill(id, tile.state)),
        stroke: (tile) => (tile.state === "zero" && inset ? SOFT : "none"),
        strokeWidth: 0.5,
        title: (tile) => `${regionName(tile.region)}, ${tile.period}: ${described(measure, tile)}`,
      }),
      MARKS_PERIOD && chosen.period
        ? Plot.rect([{ index: chosen.period }], { x1: at.x1, x2: at.x2, stroke: INK, pointerEvents: "none" })
        : null,
      Plot.dot(flagged, {
        x: "period",
        y: at.y,
        symbol: "triangle",
        r: 3.5,
        fill: INK,
        stroke: "#fff",
        strokeWidth: 1,
        title: alertSentence,
      }),
    ],
  });
  const entries = [
    ...stateEntries(id, tiles),
    flagged.length && { label: "alert", fill: INK, symbol: d3.symbolTriangle },
  ];
  showFigure(id, { ...caption, plot, key: keyOf(width, entries, measure, colour) });
}
