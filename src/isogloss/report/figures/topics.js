function drawTopics() {
  const box = document.getElementById("topics");
  if (!data.topics.length) return box.replaceChildren(nothing("There is too little shared vocabulary to find topics."));
  const { region, period } = chosen;
  const hasTrend = periods.length > 1;
  const found = data.topics.map((words, i) => ({ words, topic: i + 1, share: measured("share", region, period, i + 1) }));
  const rows = d3.sort(found, (row) => -(row.share?.value ?? 0)).map(({ words, topic, share }) =>
    element(
      "tr",
      { className: topic === chosen.topic ? "chosen" : "" },
      element("td", { className: "note number" }, String(topic - 1)),
      element(
        "td",
        { dir: "auto", style: "text-align:start" },
        element("button", { onclick: () => choose({ topic: topic === chosen.topic ? 0 : topic }) }, topicName(topic)),
        element("div", { className: "words" }, words.slice(3).join(", ")),
      ),
      hasTrend && element("td", { className: "trend" }, sparkline(series("share", region, topic))),
      numberCell("share", share),
      ...["positive", "negative"].map((mood) => numberCell(mood, measured(mood, region, period, topic))),
    ),
  );
  const head = element(
    "tr",
    {},
    element("th", { className: "number" }, "No."),
    element("th", {}, "Words"),
    hasTrend && element("th", { className: "trend" }, "Share over time"),
    ...[`Share of ${data.people}`, "Positive", "Negative"].map((name) => element("th", { className: "n" }, name)),
  );
  const note = data.people === "authors" ? "An author can post on several topics, so shares add up to more than 100%. " : "";
  box.replaceChildren(
    scope("region", "period"),
    element("div", { className: "scroll" }, element("table", {}, head, ...rows)),
    element("p", { className: "note" }, `${note}Ranges are 90% intervals.${hasTrend ? " Each trend has its own scale, from zero." : ""}`),
  );
}

function sparkline(line) {
  const at = { x: "index", y: "value" };
  return Plot.plot({
    width: 150,
    height: 34,
    margin: 2,
    axis: null,
    x: { domain: [1, periods.length] },
    marks: [
      Plot.areaY(line, { ...at, fill: COLOURS.authors, fillOpacity: 0.12 }),
      Plot.line(line, { ...at, stroke: COLOURS.authors, strokeWidth: 1.3 }),
    ],
  });
}
