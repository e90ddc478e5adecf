const OUTSIDE_COLOUR = "#a8487f";

// The comparison opens on the strongest link, which its chart may still mark as chance.
const clearestLink = d3.least(
  (data.outside?.series ?? []).flatMap((each, series) => each.lags.map((lag) => ({ ...lag, series }))),
  (lag) => lag.q - Math.abs(lag.correlation) / 1e6,
);
const compared = { series: clearestLink?.series ?? 0, measure: clearestLink?.measure ?? "authors" };

function comparedPicker(key, label, options) {
  return picker(`compared-${key}`, label, options, compared[key], (value) => {
    compared[key] = value;
    redrawOnly("overlay", "lags");
  });
}

/** The chosen region's series. With no region chosen, the reader picks among them all. */
function outsideSeries() {
  const { series: all } = data.outside;
  return chosen.region ? all.find((each) => each.region === chosen.region) : all[compared.series];
}

function drawOverlay(id) {
  const [outside, measure, name] = [outsideSeries(), compared.measure, isolated(data.outside.name)];
  const title = `${MEASURES[measure].name} and ${name}`;
  if (!outside)
    return showFigure(id, {
      title,
      subtitle: scope("region"),
      plot: "The outside series has no readings for this region.",
    });
  // The page holds no totals by country, so a country's series stands beside the whole collection.
  const region = outside.region ?? 0;
  const line = lineOf(measure, series(measure, region, 0), {
    name: `${MEASURES[measure].name}${outside.region == null ? ", all regions" : ""} (left)`,
  });
  const top = ceiling(line.points);
  const readings = charted.map(({ index }) => ({ index, value: outside.values[index - 1] }));
  const ticks = sharedTicks(
    readings.map((point) => point.value),
    d3.ticks(0, top, 5).length - 1,
  );
  const scale = d3.scaleLinear(d3.extent(ticks), [0, top]);
  const at = { x: "index", y: (point) => scale(point.value ?? NaN) };
  const format = d3.format(d3.max(scale.domain(), Math.abs) >= 1e5 ? "~s" : ",~r");
  const marks = [
    Plot.line(readings, { ...at, stroke: OUTSIDE_COLOUR, strokeWidth: 1.8, strokeDasharray: "6 3" }),
    Plot.dot(readings.filter(hasValue), {
      ...at,
      r: charted.length > 70 ? 1.2 : 3,
      symbol: "diamond",
      fill: OUTSIDE_COLOUR,
      title: (point) => `${name}: ${amount(point.value)}`,
    }),
    Plot.text(ticks, {
      y: scale,
      text: format,
      frameAnchor: "right",
      textAnchor: "start",
      dx: 6,
      fill: OUTSIDE_COLOUR,
    }),
  ];
  const entries = [{ label: `${name} (right)`, fill: OUTSIDE_COLOUR, symbol: d3.symbolDiamond }];
  const tools = [
    !chosen.region &&
      comparedPicker(
        "series",
        "Place of the outside series",
        data.outside.series.map((each, i) => [i, isolated(each.place)]),
      ),
  ];
  const chart = lineChart(id, [line], { marks, entries, top, marginRight: 48 });
  showFigure(id, {
    title,
    subtitle: `${isolated(outside.place)} · The mean reading in each ${data.unit}`,
    tools,
    ...chart,
  });
}

/** Round ticks that take in zero and the values, and fall on the grid lines of the left axis. */
function sharedTicks(values, steps) {
  const [least, most] = d3.extent([0, ...values]);
  const power = 10 ** Math.floor(Math.log10((most - least || 1) / steps));
  const start = (step) => Math.floor(least / step) * step;
  const step = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20, 30]
    .map((each) => each * power)
    .find((each) => start(each) + steps * each >= most);
  return d3.range(steps + 1).map((i) => start(step) + i * step);
}

function drawLags(id) {
  const [outside, measure] = [outsideSeries(), compared.measure];
  if (!outside) return byId(id).replaceChildren();
  const tools = [
    comparedPicker(
      "measure",
      "Measure compared",
      ["authors", ...MOODS].map((name) => [name, MEASURES[name].name]),
    ),
  ];
  const caption = {
    title: "Correlation of their changes",
    subtitle: `${isolated(outside.place)} · ${MEASURES[measure].name}`,
    tools,
  };
  const lags = outside.lags.filter((lag) => lag.measure === measure && lag.correlation != null);
  if (!lags.length)
    return showFigure(id, { ...caption, plot: `Too few ${data.unit}s have both figures to correlate them.` });
  const [width, [first, last], { colour }] = [
    widthOf(id),
    d3.extent([-1, 1, ...lags.map((lag) => lag.lag)]),
    MEASURES[measure],
  ];
  const two = d3.format(".2f");
  const plot = Plot.plot({
    width,
    height: 240,
    marginTop: 16,
    marginBottom: 42,
    style: PLOT_STYLE,
    color: { type: "identity" },
    x: {
      domain: [first - 0.5, last + 0.5],
      ticks: d3.ticks(first, last, Math.min(last - first, 10)),
      tickFormat: (lag) => (lag ? d3.format("+d")(lag) : "0"),
      label: `${data.unit[0].toUpperCase() + data.unit.slice(1)}s by which the outside series follows the posts`,
      labelOffset: 35,
      labelAnchor: "center",
      labelArrow: "none",
    },
    y: { domain: [-1, 1], label: null, grid: true, ticks: 5, tickSize: 0 },
    marks: [
      Plot.ruleY([0]),
      Plot.ruleX(lags, { x: "lag", y1: "low", y2: "high", stroke: colour, strokeOpacity: 0.3, strokeWidth: 4 }),
      Plot.dot(lags, {
        x: "lag",
        y: "correlation",
        r: 4,
        stroke: colour,
        fill: (lag) => (lag.clear ? colour : "#fff"),
        title: (lag) => `${two(lag.correlation)} (${two(lag.low)} to ${two(lag.high)}), from ${lag.periods} pairs`,
      }),
    ],
  });
  const entries = [
    { label: "beyond chance", fill: colour, symbol: d3.symbolCircle },
    { label: "may be chance", stroke: colour, symbol: d3.symbolCircle },
    { label: "90% interval", fill: "#d9e0e8" },
  ];
  showFigure(id, { ...caption, plot, key: keyOf(width, entries) });
}
