// Colours, keys and axes that the figures share.
const FONT = 'system-ui, -apple-system, "Segoe UI", "Noto Sans", sans-serif';
const [INK, SOFT, LINE, LAND] = ["#1d2733", "#5b6775", "#b9c1ca", "#f3f1ec"];
const PLOT_STYLE = { fontSize: "11px", fontFamily: FONT, color: "#44505e", background: "none" };

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

const canvas = (width, height) =>
  d3
    .create("svg")
    .attr("width", width)
    .attr("height", height)
    .attr("viewBox", [0, 0, width, height])
    .attr("font-family", FONT);

/** The fill for a figure that is no plain number. `id` names the figure that holds the patterns. */
function stateFill(id, state) {
  return { zero: "#fff", no_data: "#d5d9de", withheld: `url(#${id}-hatch)` }[state] ?? `url(#${id}-dots)`;
}

function patterns(id) {
  const defs = d3.create("svg:defs");
  const tile = (name) => {
    const pattern = defs.append("pattern").attr("id", `${id}-${name}`).attr("width", 4).attr("height", 4);
    pattern.attr("patternUnits", "userSpaceOnUse").attr("patternTransform", "rotate(45)");
    pattern.append("rect").attr("width", 4).attr("height", 4).attr("fill", "#fff");
    return pattern;
  };
  tile("hatch").append("rect").attr("width", 1).attr("height", 4).attr("fill", LINE);
  tile("dots").append("circle").attr("cx", 2).attr("cy", 2).attr("r", 0.7).attr("fill", "#8b96a3");
  return defs.node();
}

function colourScale(measure, values) {
  const [least = 0, highest = 1] = d3.extent(values);
  // A few small places with huge rates would leave all the others one shade.
  const most = measure === "per_100k" && d3.count(values) > 20 ? d3.quantile(values, 0.97) : highest;
  // A narrow range is widened, or noise would be painted as a sharp contrast.
  const slack = Math.max(0, (isMood(measure) ? 0.1 : most / 2) - (most - least)) / 2;
  const domain = isCount(measure) ? [0, most || 1] : [Math.max(0, least - slack), most + slack || 1];
  // The palest shades are skipped, so that a low value cannot pass for an empty area.
  const ramp = (t) => MEASURES[measure].ramp(0.18 + 0.8 * t);
  const scale = (isCount(measure) ? d3.scaleSequentialSqrt : d3.scaleSequential)(domain, ramp)
    .nice(isCount(measure) ? 20 : 8)
    .clamp(true);
  return Object.assign(scale, { isCapped: highest > scale.domain()[1] });
}

/** A key's entries for the states that occur among some figures. */
function stateEntries(id, figures) {
  const states = Object.keys(STATES).filter((state) => figures.some((found) => found.state === state));
  return states.map((state) => ({
    label: state === "zero" ? "zero" : STATES[state],
    fill: stateFill(id, state),
    stroke: state === "zero" ? SOFT : LINE,
  }));
}

/** A key. An entry has a `label`, a `fill` or `stroke`, and may have a D3 `symbol`. */
function keyOf(width, entries, measure, colour) {
  const key = canvas(width, 0).attr("font-size", 11).attr("class", "key");
  let [x, y] = [colour ? drawRamp(key, measure, colour) : 1, 8];
  for (const { label, fill = "#fff", stroke = "none", symbol } of entries.filter(Boolean)) {
    const length = textWidth(label, 11) + 32;
    if (x > 1 && x + length - 14 > width) [x, y] = [1, y + (colour && y === 8 ? 32 : 19)];
    const entry = key.append("g").attr("transform", `translate(${x + 6},${y + 5})`);
    entry
      .append("path")
      .attr("d", symbol ? d3.symbol(symbol, 42)() : "M-6-5h12v10h-12z")
      .attr("fill", fill)
      .attr("stroke", stroke);
    entry.append("text").attr("x", 11).attr("y", 4).attr("fill", SOFT).text(label);
    x += length;
  }
  const height = Math.max(y + 18, colour ? 38 : 0);
  return key.attr("height", height).attr("viewBox", [0, 0, width, height]).node();
}

function drawRamp(key, measure, colour) {
  const [steps, step] = [40, 4];
  const position = (isCount(measure) ? d3.scaleSqrt : d3.scaleLinear)(colour.domain(), [0, steps * step]);
  for (let i = 0; i < steps; i++) {
    key
      .append("rect")
      .attr("x", i * step)
      .attr("y", 8)
      .attr("width", step + 0.5)
      .attr("height", 10)
      .attr("fill", colour(position.invert((i + 0.5) * step)));
  }
  ["start", "middle", "end"].forEach((anchor, i) => {
    const x = (i * steps * step) / 2;
    const label = MEASURES[measure].format(position.invert(x)) + (i === 2 && colour.isCapped ? "+" : "");
    key.append("text").attr("x", x).attr("y", 31).attr("text-anchor", anchor).attr("fill", SOFT).text(label);
  });
  return steps * step + 20;
}

function periodAxis(points, unit, width) {
  const every = Math.ceil(points.length / Math.max(2, Math.floor(width / 70)));
  const ticks = points.filter((_, i) => i % every === 0);
  const year = (point) => point?.date.getUTCFullYear();
  const label = (point, i) =>
    d3.utcFormat((unit === "month" ? "%b" : "%-d %b") + (year(point) === year(ticks[i - 1]) ? "" : "\n%Y"))(point.date);
  const labels = new Map(ticks.map((point, i) => [point.index, label(point, i)]));
  return {
    label: null,
    ticks: [...labels.keys()],
    tickFormat: (index) => labels.get(index),
    domain: [points[0].index - 0.5, points.at(-1).index + 0.5],
  };
}

function cutTo(text, width) {
  const letters = [...text];
  while (letters.length > 1 && textWidth(letters.join(""), 11, 600) > width) letters.pop();
  return isolated(letters.join("") === text ? text : letters.join("").trimEnd() + "…");
}

/** An axis of names, cut to fit, with the chosen one in bold. */
function nameAxis(name, margin, bold) {
  return Plot.axisY({
    label: null,
    tickSize: 0,
    tickPadding: 5,
    tickFormat: (y) => cutTo(name(y), margin - 14),
    fontWeight: (y) => (y === bold ? 700 : 400),
  });
}

const nameMargin = (names, width) => Math.min(width * 0.36, d3.max(names, (name) => textWidth(name, 11, 600)) + 16);
