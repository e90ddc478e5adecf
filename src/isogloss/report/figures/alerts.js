const ALERTS_SHOWN = 8;
const netPoints = (net) => d3.format("+.0f")(100 * net);
const ALERTS = {
  mood_drop: { name: "Mood dropped", measure: "authors", unit: "net mood", format: netPoints },
  volume_surge: { name: "Volume surged", measure: "authors", unit: data.people, format: MEASURES.authors.format },
  topic_surge: { name: "Topic surged", measure: "share", unit: `of ${data.people}`, format: percent },
};

const usualLevel = ({ kind, expected }) => (expected == null ? STATES.withheld : ALERTS[kind].format(expected));

function alertSentence(alert) {
  const { name, unit, format } = ALERTS[alert.kind];
  return `${name}: ${format(alert.value)} ${unit}; usually ${usualLevel(alert)}`;
}

function drawAlerts(id) {
  const { region, topic, period } = chosen;
  const found = data.alerts.filter(
    (alert) => (!region || alert.region === region) && (!topic || alert.topic === topic),
  );
  if (!found.length) {
    const where = region || topic ? ` for ${scope("region", "topic")}` : "";
    return byId(id).replaceChildren(nothing(`No alert was raised${where}.`));
  }
  const [shown, more] = firstFew(id, found, ALERTS_SHOWN);
  const rows = d3
    .sort(shown, (alert) => alert.period)
    .map((alert) => {
      const { name, unit, format, measure } = ALERTS[alert.kind];
      const chart = () => {
        choose({ region: alert.region, topic: alert.topic, period: alert.period, measure });
        goTo("when");
      };
      const what = button(`${id}-${found.indexOf(alert)}`, name, chart);
      return tableRow(
        alert.period === period,
        element("td", {}, periodName(alert.period)),
        element("td", {}, regionName(alert.region)),
        element(
          "td",
          { className: "what" },
          what,
          alert.topic && element("div", { className: "words" }, topicName(alert.topic)),
        ),
        element("td", { className: "n" }, format(alert.value), element("small", {}, unit)),
        element(
          "td",
          { className: "n" },
          element("span", { className: alert.expected == null ? "state" : "" }, usualLevel(alert)),
        ),
        element("td", { className: "n wide" }, alert.q.toFixed(3)),
      );
    });
  byId(id).replaceChildren(
    table(["When", "Where", ["What", "what"], ["Seen", "n"], ["Usual", "n"], ["q-value", "n wide"]], rows),
    more,
  );
}
