const HISTORY_SHOWN = 6;

function drawTopicShare(id) {
  const topic = topicInFocus();
  const share = (region, extra) =>
    lineOf("share", series("share", region, topic), { name: regionName(region), ...extra });
  const lines = [
    share(chosen.region),
    chosen.region && share(0, { colour: "#7d8894", symbol: d3.symbolSquare }),
  ].filter(Boolean);
  const alerts = data.alerts.filter(
    (alert) => alert.region === chosen.region && alert.topic === topic && alert.kind === "topic_surge",
  );
  const tools = [
    picker(
      "focus",
      "Topic",
      topics.map(({ index }) => [index, topicName(index)]),
      topic,
      (index) => choose({ topic: index }),
    ),
  ];
  const subtitle = `${topicName(topic)} · ${scope("region")}`;
  showFigure(id, {
    title: `Share of ${data.people}, by ${data.unit}`,
    subtitle,
    tools,
    ...lineChart(id, lines, { alerts }),
  });
}

function drawTopicHistory(id) {
  const topic = topicInFocus();
  const history = data.topicHistory[topic - 1];
  const caption = [element("h3", {}, "Words that enter and leave"), note(`${topicName(topic)} · All regions`)];
  if (!history?.length) {
    const why = history
      ? `No ${data.unit} has enough ${data.people} on this topic to list its words.`
      : "This topic's history is left out, to keep this page small.";
    return byId(id).replaceChildren(...caption, nothing(why));
  }
  const [telling, more] = firstFew(id, mostTelling(history), HISTORY_SHOWN, ([period]) => period === chosen.period);
  const shown = d3.sort(telling, ([period]) => period);
  const hasLeft = shown.some(([, , , left]) => left.length);
  const rows = shown.map(([period, words, entered, left]) =>
    tableRow(
      period === chosen.period,
      element("td", { className: "when" }, periods[period - 1].period),
      element("td", {}, wordList([...new Set([...words, ...entered])], entered)),
      hasLeft && element("td", {}, wordList(left)),
    ),
  );
  const remark = note(
    `A word is marked as new, or listed as gone, only where its use clearly changed from one ${data.unit} to the next.`,
  );
  byId(id).replaceChildren(...caption, table(["Period", "Leading words", hasLeft && "Gone"], rows), more, remark);
}

/** The periods in which words came or went, then a few spread over the span, then the rest. */
function mostTelling(history) {
  const typical = d3.median(history, ([, words]) => words.length);
  const full = history.filter(([, words]) => words.length >= typical);
  const spread = new Set(
    d3.range(HISTORY_SHOWN).map((i) => full[Math.round((i * (full.length - 1)) / (HISTORY_SHOWN - 1))]),
  );
  return d3.sort(
    history,
    ([, , entered, left]) => -(entered.length + left.length),
    (row) => !spread.has(row),
  );
}
