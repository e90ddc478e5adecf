const volumeMeasure = () => (isMood(chosen.measure) ? "authors" : chosen.measure);
const moodMeasure = () => (isMood(chosen.measure) ? chosen.measure : "positive");

/** Say when the charts leave out a thin tail of periods, and offer it. */
function drawSpan(id) {
  const isWhole = charted === periods;
  if (busyPeriods() === periods) return;
  const toggle = () => {
    charted = isWhole ? busyPeriods() : periods;
    if (!isCharted(chosen.period)) choose({ period: 0 });
    redraw();
  };
  const [from, to] = [charted[0], charted.at(-1)].map(({ date }) => d3.utcFormat("%B %Y")(date));
  const label = isWhole ? `Show the busy ${data.unit}s only` : `Show all ${periods.length} ${data.unit}s`;
  byId(id).replaceChildren(
    isWhole ? "" : `The charts show ${from} to ${to}; outside that there are few posts. `,
    button("span", label, toggle, "more"),
  );
}

function drawVolume(id) {
  // Only a region has residents.
  const measure = volumeMeasure() === "per_100k" && !regions[chosen.region].centre ? "authors" : volumeMeasure();
  drawTimeline(id, MEASURES[measure].name, [measure], (alert) => alert.kind !== "mood_drop");
}

function drawMood(id) {
  drawTimeline(id, "Mood", ["positive", "negative"], (alert) => alert.kind === "mood_drop");
}

function drawTimeline(id, title, measures, concerns) {
  const { region, topic } = chosen;
  const byDay = data.days && !region && !topic;
  const lines = measures.map((measure) =>
    lineOf(measure, byDay ? dailySeries(measure) : series(measure, region, topic)),
  );
  const alerts = byDay
    ? []
    : data.alerts.filter((alert) => alert.region === region && alert.topic === topic && concerns(alert));
  const unit = byDay ? "day" : data.unit;
  showFigure(id, {
    title: `${title}, by ${unit}`,
    subtitle: scope("region", "topic"),
    ...lineChart(id, lines, { unit, alerts }),
  });
}

/** The whole collection by day, for one that spans too few periods to chart. */
function dailySeries(measure) {
  return numbered(data.days, 1).map(({ row, ...day }) => ({
    ...day,
    date: new Date(day.period),
    ...(day.note === "no_data" ? { state: "no_data" } : reading(measure, row, 0)),
  }));
}
