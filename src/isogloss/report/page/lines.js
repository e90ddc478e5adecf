/**
 * Chart lines over time, with their bands. Each has a `name`, `measure`, `colour` and `points`.
 * Returns a figure's `plot` and `key`. A period with no figure is a marked gap, never a zero.
 */
function lineChart(id, lines, { unit = data.unit, alerts = [], marks = [], entries = [], marginRight = 14, top } = {}) {
  const [{ points, measure }] = lines;
  const shown = lines.flatMap((line) => line.points.filter(hasValue).map((point) => ({ ...point, line })));
  if (!shown.length) return { plot: whyEmpty(points, unit) };
  const width = widthOf(id);
  const gaps = points.filter((point) => !hasValue(point));
  const tickFormat = isCount(measure) ? ",~f" : ".1~%";
  const domain = [0, top ?? ceiling(shown)];
  const marginLeft = textWidth(d3.format(tickFormat)(domain[1]), 11) + 24;
  const flagged = alerts.map((alert) => ({ ...alert, index: alert.period }));
  const tip = (point) =>
    `${point.period}${point.note ? ` (${NOTES[point.note]})` : ""}\n${point.line.name}: ${described(point.line.measure, point)}`;
  const plot = Plot.plot({
    width,
    height: 240,
    marginLeft,
    marginRight,
    marginTop: 16,
    marginBottom: 42,
    style: PLOT_STYLE,
    color: { type: "identity" },
    x: { ...periodAxis(points, unit, width - marginLeft), tickSize: gaps.length ? 12 : 6 },
    y: { label: null, grid: true, ticks: 5, tickSize: 0, tickFormat, domain },
    marks: [
      () => patterns(id),
      // A strip under the axis says why the first line has each gap.
      Plot.rect(runsOf(gaps), {
        x1: (run) => run.first - 0.5,
        x2: (run) => run.last + 0.5,
        y1: 0,
        y2: 0,
        insetBottom: -9,
        fill: (run) => stateFill(id, run.state),
      }),
      unit === data.unit && chosen.period ? Plot.ruleX([chosen.period], { stroke: INK, strokeOpacity: 0.35 }) : null,
      Plot.ruleY([0]),
      ...lines.map(lineMarks).reverse(),
      ...marks,
      Plot.dot(flagged, {
        x: "index",
        frameAnchor: "top",
        dy: -7,
        symbol: "triangle",
        fill: INK,
        r: 4,
        title: alertSentence,
      }),
      Plot.tip(shown, Plot.pointer({ x: "index", y: "value", title: tip })),
    ],
  });
  const key = keyOf(width, [
    ...lines.map((line) => ({ label: line.name, fill: line.colour, symbol: line.symbol ?? d3.symbolCircle })),
    ...entries,
    shown.some((point) => point.low < point.high) && { label: "90% interval", fill: "#d9e0e8" },
    shown.some((point) => point.note) && { label: `${unit} partly covered`, stroke: SOFT, symbol: d3.symbolCircle },
    flagged.length && { label: "alert", fill: INK, symbol: d3.symbolTriangle },
    ...stateEntries(id, gaps),
  ]);
  return { plot, key, after: [numbersBehind(lines)] };
}

const ceiling = (points) => d3.nice(0, d3.max(points, (point) => point.high ?? point.value) || 1, 5)[1];

function lineMarks({ points, measure, colour, symbol = d3.symbolCircle }) {
  const at = { x: "index", y: "value" };
  const band = { x: "index", y1: "low", y2: "high" };
  const isAlone = (_, i) => !points[i - 1]?.value && !points[i + 1]?.value;
  const dots = points.filter((point, i) => hasValue(point) && (points.length <= 70 || point.note || isAlone(point, i)));
  const r = points.length > 30 ? 2 : 3;
  return [
    Plot.areaY(points, { ...band, fill: colour, fillOpacity: 0.16 }),
    Plot.ruleX(points.filter(isAlone), { ...band, stroke: colour, strokeOpacity: 0.25, strokeWidth: 4 }),
    // A partly covered period's count is joined by dashes, so that it is not read as a rise or fall.
    Plot.line(points, { ...at, stroke: colour, strokeWidth: 1, strokeDasharray: "2 3" }),
    Plot.line(points, {
      ...at,
      y: (point) => (point.note && isCount(measure) ? NaN : point.value),
      stroke: colour,
      strokeWidth: 1.8,
    }),
    Plot.dot(dots, {
      ...at,
      r,
      symbol,
      className: "points",
      fill: (point) => (point.note ? "#fff" : colour),
      stroke: colour,
      strokeWidth: 1,
    }),
  ];
}

/** Join neighbouring periods that have the same state. */
function runsOf(points) {
  const runs = [];
  for (const { index, state } of points) {
    const run = runs.at(-1);
    if (run?.state === state && run.last === index - 1) run.last = index;
    else runs.push({ first: index, last: index, state });
  }
  return runs;
}

function whyEmpty(points, unit) {
  const has = (state) => points.some((point) => point.state === state);
  if (has("left_out")) return "These figures are in estimates.csv only, to keep this page small.";
  if (has("unpeopled")) return "There is no rate, because the population is not known.";
  if (has("unscored")) return `No ${unit} has enough ${data.people} whose mood could be scored.`;
  return has("withheld")
    ? `Withheld: no ${unit} has enough ${data.people} to publish.${unit === "month" ? "" : " A longer --period would show more."}`
    : `No ${data.people} were found.`;
}

/** The chart as a table, for those who cannot see it or point at it. */
function numbersBehind(lines) {
  const box = element("details", { className: "numbers" }, element("summary", {}, "Show the numbers"));
  const row = (point, i) =>
    tableRow(false, element("td", {}, point.period), ...lines.map((line) => numberCell(line.measure, line.points[i])));
  box.addEventListener(
    "toggle",
    () => box.append(table(["Period", ...lines.map((line) => [line.name, "n"])], lines[0].points.map(row))),
    { once: true },
  );
  return box;
}

const lineOf = (measure, points, extra) => ({
  ...MEASURES[measure],
  measure,
  points,
  symbol: measure === "negative" ? d3.symbolSquare : d3.symbolCircle,
  ...extra,
});
