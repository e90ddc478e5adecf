// The data, the reader's choices, and what every figure needs. Text is only ever set as text.
const data = JSON.parse(document.getElementById("data").textContent);

// Index 0 of regions, periods and topics means all of them.
const chosen = { region: 0, period: 0, topic: 0, measure: "authors" };

const COLOURS = { authors: "#0b5c9c", positive: "#0072b2", negative: "#d55e00", grey: "#8b96a3" };
const People = data.people[0].toUpperCase() + data.people.slice(1);
const MEASURES = {
  authors: { name: People, format: d3.format(",.0f"), scheme: "blues" },
  share: { name: "Share on the topic", format: d3.format(".1%"), scheme: "purples" },
  positive: { name: "Positive mood", format: d3.format(".0%"), scheme: "ylgnbu" },
  negative: { name: "Negative mood", format: d3.format(".0%"), scheme: "oranges" },
};
const NOTES = { partial: "partly covered", outage: "has a gap in collection", no_data: "no data" };
const periods = data.periods.map((period, i) => ({ ...period, index: i + 1, date: new Date(period.start) }));

const cells = new Map(data.cells.map((row) => [row.slice(0, 3).join(), row]));

/** A published measure as {value, low, high}, or null where it is withheld or has no data. */
function measured(measure, region, period, topic) {
  const row = cells.get([region, period, topic].join());
  const at = 3 + data.columns.indexOf(measure);
  return row?.[at] == null ? null : { value: row[at], low: row[at + 1], high: row[at + 2] };
}

function interval(measure, { low, high }) {
  const { format } = MEASURES[measure];
  return format(low) === format(high) ? "" : `${format(low)}–${format(high)}`;
}

function described(measure, found) {
  if (!found) return "withheld";
  const range = interval(measure, found);
  return MEASURES[measure].format(found.value) + (range && ` (${range})`);
}

function colourScale(measure, values) {
  const [low, high] = d3.extent(values);
  const interpolate = Plot.scale({ color: { scheme: MEASURES[measure].scheme, domain: [0, 1] } }).apply;
  return {
    type: measure === "authors" ? "sqrt" : "linear",
    domain: [measure === "authors" || low === high ? 0 : low, high],
    // The palest shades are skipped, so that a low value cannot pass for an empty area.
    interpolate: (t) => interpolate(0.15 + 0.85 * t),
  };
}

function colourKey(measure, color, ...swatches) {
  const tickFormat = measure === "authors" ? ",d" : ".1~%";
  const ticks = measure === "authors" ? [0, color.domain[1] / 4, color.domain[1]] : 3;
  const ramp = Plot.legend({ color, width: 230, height: 36, marginLeft: 14, marginRight: 24, marginTop: 6, ticks, tickFormat });
  const boxes = swatches.map(([kind, label]) => element("span", {}, element("i", { className: kind }), label));
  return element("div", { className: "key" }, ramp, ...boxes);
}

const topicName = (topic) => (topic ? data.topics[topic - 1].slice(0, 3).join(", ") : "All topics");
const periodName = (period) => (period ? periods[period - 1].period : "All periods");

/** What a figure shows, such as "Texas, US · All topics". */
function scope(...parts) {
  const names = { region: data.regions[chosen.region].name, topic: topicName(chosen.topic), period: periodName(chosen.period) };
  return element("p", { className: "note" }, ...parts.flatMap((part) => [" · ", element("bdi", {}, names[part])]).slice(1));
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

function numberCell(measure, found) {
  const parts = found
    ? [MEASURES[measure].format(found.value), element("small", {}, interval(measure, found))]
    : [element("small", {}, "withheld")];
  return element("td", { className: "n" }, ...parts);
}

function hatching(id) {
  return () => {
    const defs = d3.create("svg:defs");
    const pattern = defs.append("pattern").attr("id", id).attr("width", 4).attr("height", 4);
    pattern.attr("patternUnits", "userSpaceOnUse").attr("patternTransform", "rotate(45)");
    pattern.append("rect").attr("width", 4).attr("height", 4).attr("fill", "#fff");
    pattern.append("rect").attr("width", 1).attr("height", 4).attr("fill", "#aeb6bf");
    return defs.node();
  };
}

const widthOf = (id) => Math.max(document.getElementById(id).clientWidth, 260);
const nothing = (message) => element("p", { className: "empty" }, message);

/** Fill a figure's box. `plot` is an SVG node, or a sentence that says why there is none. */
function showFigure(id, title, subtitle, plot, ...after) {
  const isDrawn = typeof plot !== "string";
  const save = () => {
    const svg = new Blob([new XMLSerializer().serializeToString(plot)], { type: "image/svg+xml" });
    element("a", { href: URL.createObjectURL(svg), download: `${id}.svg` }).click();
  };
  const body = isDrawn ? [element("button", { className: "save", onclick: save }, "Save SVG"), plot, ...after] : [nothing(plot)];
  document.getElementById(id).replaceChildren(element("div", { style: "display:flow-root" }, element("h3", {}, title), subtitle, ...body));
}
