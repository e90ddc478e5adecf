// The published figures, the reader's choices, and their names.
const data = JSON.parse(document.getElementById("data").textContent);

// Index 0 of regions, periods and topics means all of them.
const chosen = { region: 0, period: 0, topic: 0, measure: "authors" };

const People = data.people[0].toUpperCase() + data.people.slice(1);
function percent(rate) {
  if (rate > 0 && rate < 0.0005) return "<0.1%";
  return d3.format(rate > 0 && rate < 0.0995 ? ".1%" : ".0%")(rate);
}
const amount = (value) => d3.format(Math.abs(value) < 100 && !Number.isInteger(value) ? ".3r" : ",.0f")(value);
const MEASURES = {
  authors: { name: People, format: d3.format(",.0f"), colour: "#27496d", ramp: d3.interpolateGnBu },
  per_100k: {
    name: `${data.people === "authors" ? "Platform users" : "Posts"} per 100,000 residents`,
    format: amount,
    colour: "#27496d",
    ramp: d3.interpolateGnBu,
  },
  share: {
    name: `Share of ${data.people} on the topic`,
    format: percent,
    colour: "#6a51a3",
    ramp: d3.interpolatePurples,
  },
  positive: { name: "Positive mood", format: percent, colour: "#0072b2", ramp: d3.interpolateBlues },
  negative: { name: "Negative mood", format: percent, colour: "#c45200", ramp: d3.interpolateOranges },
};
const isCount = (measure) => measure === "authors" || measure === "per_100k";
const MOODS = ["positive", "negative"].filter((mood) => data.columns.includes(mood));
const isMood = (measure) => measure === "positive" || measure === "negative";

// Why a figure is not a plain number.
const STATES = {
  zero: "none",
  withheld: "withheld",
  no_data: "no data",
  unscored: "too few scored",
  unpeopled: "population unknown",
  left_out: "in estimates.csv only",
};
const NOTES = { partial: "partly covered", outage: "with a gap in collection", no_data: "no data" };

const numbered = (list, first = 0) => list.map((item, i) => ({ ...item, index: i + first }));
const regions = numbered(data.regions);
const places = regions.filter((region) => region.published && region.centre);
const topics = numbered(data.topics, 1);
const periods = numbered(data.periods, 1).map((period) => ({ ...period, date: new Date(period.start) }));
const cells = new Map(data.cells.map((row) => [row.slice(0, 3).join(), row.slice(3)]));

/** Read a measure from a row of numbers, as {state, value, low, high}. */
function reading(measure, row, period) {
  if (periods[period - 1]?.note === "no_data") return { state: "no_data" };
  if (!row) return { state: "withheld" };
  const [value, low, high] = data.columns.includes(measure) ? row.slice(data.columns.indexOf(measure)) : [];
  const state = row[0] === 0 ? "zero" : "value";
  if (value != null) return { state, value, low, high };
  return { state: measure === "per_100k" ? "unpeopled" : state === "value" && isMood(measure) ? "unscored" : "zero" };
}

function measured(measure, region, period, topic) {
  const found = reading(measure, cells.get([region, period, topic].join()), period);
  return found.state === "withheld" && isLeftOut(region, period, topic) ? { state: "left_out" } : found;
}

/** Whether a cell was dropped to keep the page small. */
function isLeftOut(region, period, topic) {
  const { reach } = data;
  if (!regions[region].published) return false;
  if (!region) return period > 0 && topic > reach.topicPeriod;
  if (period && topic) return region > reach.detail;
  return period ? region > reach.regionPeriod : topic > 0 && region > reach.regionTopic;
}

/** The periods that hold nearly all the posts, where a long thin tail would squeeze them. */
function busyPeriods() {
  const running = d3.cumsum(periods, (period) => cells.get([0, period.index, 0].join())?.[0]);
  const ends = [0.02, 0.98].map((share) => d3.bisectLeft(running, share * running.at(-1)) + 1);
  const [first, last] = d3.extent([...ends, ...data.alerts.map((alert) => alert.period)]);
  const busy = periods.slice(Math.max(0, first - 3), last + 2);
  return periods.length > 20 && running.at(-1) && busy.length < 0.6 * periods.length ? busy : periods;
}

let charted = busyPeriods();
const isCharted = (period) => period >= charted[0]?.index && period <= charted.at(-1).index;
const series = (measure, region, topic, over = charted) =>
  over.map((period) => ({ ...period, ...measured(measure, region, period.index, topic) }));
const hasValue = (found) => found.value != null;

function interval(measure, { low, high }) {
  const { format } = MEASURES[measure];
  return low == null || format(low) === format(high) ? "" : `${format(low).replace("%", "")}–${format(high)}`;
}

function described(measure, found) {
  if (!hasValue(found)) return STATES[found.state];
  const range = interval(measure, found);
  return MEASURES[measure].format(found.value) + (range && ` (${range})`);
}

const isRightToLeft = (text) => /[\u0590-\u08ff\ufb1d-\ufefc]/.test(text);
/** Keep right-to-left text from reordering its neighbours, where markup cannot. */
const isolated = (text) => (isRightToLeft(text) ? `\u2068${text}\u2069` : text);
const regionName = (region) => isolated(regions[region].name);
const topicName = (topic) => (topic ? isolated(topics[topic - 1].name) : "All topics");

function periodName(period) {
  if (!period) return data.totalsPeriod ? `Latest (${data.totalsPeriod})` : "All periods";
  const { date, period: code } = periods[period - 1];
  const written = d3.utcFormat(data.unit === "month" ? "%B %Y" : "%-d %b %Y")(date);
  return data.unit === "week" ? `Week of ${written} (${code.slice(5)})` : written;
}

/** What a figure shows, such as "Texas · All topics". */
function scope(...parts) {
  const noted = (period) => [periodName(period), NOTES[periods[period - 1]?.note]].filter(Boolean).join(", ");
  const names = { region: regionName, topic: topicName, period: noted };
  return parts.map((part) => names[part](chosen[part])).join(" · ");
}
