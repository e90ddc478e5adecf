const TOPICS_SHOWN = 12;

/** The topics, with the most widespread in the chosen region and period first. */
function rankedTopics() {
  const share = (topic) => measured("share", chosen.region, chosen.period, topic.index);
  return d3.sort(
    topics.map((topic) => ({ ...topic, share: share(topic) })),
    (topic) => -(topic.share.value ?? -1),
  );
}

/** The chosen topic, or else one that surged here, or else the most widespread. */
function topicInFocus() {
  const surged = data.alerts.find((alert) => alert.topic && (!chosen.region || alert.region === chosen.region));
  return chosen.topic || surged?.topic || rankedTopics()[0].index;
}

const isChosenTopic = (topic) => topic.index === chosen.topic;

function drawTopics(id) {
  const { region, period } = chosen;
  const hasTrend = periods.length > 2;
  const [shown, more] = firstFew(id, rankedTopics(), TOPICS_SHOWN, isChosenTopic);
  const rows = shown.map(({ index, code, name, words, share }) =>
    tableRow(
      index === chosen.topic,
      element("td", { className: "wide note" }, code),
      element(
        "td",
        { dir: direction(words), className: "topic" },
        chooser(id, "topic", index, name),
        wordList(words.filter((word) => !name.split(/[,،] /).includes(word))),
      ),
      hasTrend && element("td", { className: "wide" }, sparkline(series("share", region, index))),
      numberCell("share", share),
      ...MOODS.map((mood) => numberCell(mood, measured(mood, region, period, index))),
    ),
  );
  const heads = [
    ["No.", "wide"],
    ["Topic and its words", direction(shown.flatMap((topic) => topic.words))],
    hasTrend && ["Share over time", "wide"],
    [`Share of ${data.people}`, "n"],
    ...MOOD_HEADS,
  ];
  const remarks = note(
    data.people === "authors" && "An author can post on several topics, so shares can add up to more than 100%.",
    "Ranges are 90% intervals.",
    hasTrend && "Each trend has its own scale, from zero.",
  );
  byId(id).replaceChildren(note(scope("region", "period")), table(heads, rows), more, remarks);
}

const direction = (words) => (words.filter(isRightToLeft).length > words.length / 2 ? "rtl" : "ltr");

/** Words that keep their order when scripts are mixed. Those in `marked` stand out. */
function wordList(words, marked = []) {
  const each = words.map((word) => element(marked.includes(word) ? "mark" : "span", {}, element("bdi", {}, word)));
  const dir = direction(words);
  return element(
    "div",
    { className: "words", dir },
    ...each.flatMap((word) => [dir === "rtl" ? "، " : ", ", word]).slice(1),
  );
}

function sparkline(points) {
  const x = d3.scaleLinear([points[0].index, points.at(-1).index], [2, 138]);
  const y = d3.scaleLinear([0, d3.max(points, (point) => point.value) || 1], [31, 3]);
  const area = d3
    .area(
      (point) => x(point.index),
      y(0),
      (point) => y(point.value),
    )
    .defined(hasValue);
  const { colour } = MEASURES.share;
  const plot = canvas(140, 32).attr("aria-hidden", true);
  plot.append("path").attr("d", "M2 31.5H138").attr("stroke", "#dde2e8");
  plot.append("path").attr("d", area(points)).attr("fill", colour).attr("fill-opacity", 0.12);
  plot
    .append("path")
    .attr("d", area.lineY1()(points))
    .attr("fill", "none")
    .attr("stroke", colour)
    .attr("stroke-width", 1.5)
    .attr("stroke-linecap", "round");
  return plot.node();
}
