/** A measure in each period. Withheld and empty periods are gaps, never zeros. */
function series(measure, region, topic) {
  return periods.map((period) => ({ ...period, measure, ...measured(measure, region, period.index, topic) }));
}

/** The whole collection by day, for one that spans too few periods to chart. */
function dailySeries(measure) {
  return data.days.map((day, i) => ({
    ...day,
    index: i + 1,
    date: new Date(day.period),
    measure,
    value: day[measure],
    low: day[`${measure}_low`],
    high: day[`${measure}_high`],
  }));
}

function periodAxis(periods, periodName, width) {
  const every = Math.ceil(periods.length / Math.max(2, Math.floor(width / 80)));
  const spansYears = periods[0].date.getUTCFullYear() !== periods.at(-1).date.getUTCFullYear();
  const format = d3.utcFormat(periodName === "month" ? "%b %Y" : spansYears ? "%-d %b\n%Y" : "%-d %b");
  return {
    label: null,
    ticks: periods.filter((_, i) => i % every === 0).map((period) => period.index),
    tickFormat: (index) => format(periods[index - 1].date),
  };
}

function drawTimeline(id, title, measures) {
  const show = (...parts) => showFigure(id, title, scope("region", "topic"), ...parts);
  const byDay = data.days && !chosen.region && !chosen.topic;
  const lines = measures.map((measure) => (byDay ? dailySeries(measure) : series(measure, chosen.region, chosen.topic)));
  const [periods, periodName] = [lines[0], byDay ? "day" : data.periodName];
  if (chosen.topic && chosen.region >= data.detailedRegions) return show("These figures are in estimates.csv only, to keep this page small.");
  if (lines.flat().every((point) => point.value == null)) return show(`Withheld: no ${periodName} has enough ${data.people}${measures.length > 1 ? " with sentiment scores" : ""}.`);
  const width = widthOf(id);
  const tip = (point) => `${point.period}${point.note ? ` (${NOTES[point.note]})` : ""}\n${MEASURES[point.measure].name}: ${described(point.measure, point)}`;
  const at = { x: "index", y: "value" };
  const upper = d3.maxIndex(lines, (line) => line.findLast((point) => point.value != null)?.value);
  const marks = lines.flatMap((line, i) => {
    const colour = COLOURS[measures[i]];
    const points = line.filter((point) => point.value != null);
    const r = periods.length > 40 ? 2 : 3.5;
    return [
      Plot.areaY(line, { x: "index", y1: "low", y2: "high", fill: colour, fillOpacity: 0.16 }),
      Plot.ruleX(points, { x: "index", y1: "low", y2: "high", stroke: colour, strokeOpacity: periods.length > 40 ? 0.15 : 0.5 }),
      Plot.line(line, { ...at, stroke: colour }),
      Plot.dot(points.filter((point) => !point.note), { ...at, r, fill: colour }),
      Plot.dot(points.filter((point) => point.note), { ...at, r, fill: "#fff", stroke: colour }),
      measures.length > 1 && Plot.text(points.slice(-1), { ...at, text: () => measures[i], fill: colour, dx: 8, dy: i === upper ? -5 : 5, textAnchor: "start", fontWeight: 600 }),
    ];
  });
  const plot = Plot.plot({
    width,
    height: 250,
    marginLeft: 48,
    marginRight: measures.length > 1 ? 56 : 24,
    marginBottom: 36,
    style: { fontSize: "11px" },
    ariaLabel: title,
    x: { ...periodAxis(periods, periodName, width), domain: [0.6, periods.length + 0.4] },
    y: { label: null, grid: true, zero: true, nice: true, ticks: 5, tickFormat: measures[0] === "authors" ? ",d" : ".0%" },
    marks: [
      Plot.rect(periods.filter((period) => period.note === "no_data"), { x1: (p) => p.index - 0.5, x2: (p) => p.index + 0.5, fill: "#eef0f2", clip: true }),
      Plot.ruleY([0]),
      ...marks.filter(Boolean),
      Plot.tip(lines.flat().filter((point) => point.value != null), Plot.pointer({ ...at, title: tip })),
    ],
  });
  const has = (...notes) => periods.some((period) => notes.includes(period.note));
  const notes = [
    `By ${periodName}, with 90% intervals.`,
    has("partial", "outage") && `A hollow point is a ${periodName} that the collection only partly covers.`,
    data.days && "Run with --period day for daily figures by region and topic.",
    has("no_data") && "Grey means no data.",
    lines[0].some((point) => point.value == null && point.note !== "no_data") && "Gaps are withheld.",
  ];
  show(plot, element("p", { className: "note" }, notes.filter(Boolean).join(" ")));
}
