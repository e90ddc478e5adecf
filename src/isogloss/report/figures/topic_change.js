const HISTORY_SHOWN = 6;

function drawTopicShare(id) {
  const topic = topicInFocus();
  const share = (region, extra) => lineOf("share", series("share", region, topic), { name: regionName(region), ...extra });
  const lines = [share(chosen.region), chosen.region && share(0, { colour: "#7d8894", symbol: d3.symbolSquare })].filter(Boolean);
  const alerts = data.alerts.filter((alert) => alert.region === chosen.region && alert.topic === topic && alert.kind === "topic_surge");
  const tools = [picker("focus", "Topic", topics.map(({ index }) => [index, topicName(index)]), topic, (index) => choose({ topic: index }))];
  const subtitle = `${topicName(topic)} · ${scope("region")}`;
  showFigure(id, { title: `Share of ${data.people}, by ${data.unit}`, subtitle, tools, ...lineChart(id, lines, { alerts }) });
}

function drawTopicHistory(id) {
  const topic = topicInFocus();
  const history = data.topicHistory[topic - 1];
  const caption = [element("h3", {}, "Words that enter and leave"), note(`${topicName(topic)} · All regions`)];
  if (!history?.length) {
    const why = history ? `No ${data.unit} has enough ${data.people} on this topic to list its words.` : "This topic's history is left out, to keep this page small.";
    return byId(id).replaceChildren(...caption, nothing(why));
  }
  const changes = history.filter(([period, , entered, left], i) => !i || entered.length || left.length || period === chosen.period);
  const [shown, more] = firstFew(id, changes, HISTORY_SHOWN, ([period]) => period === chosen.period);
  const rows = shown.map(([period, words, entered, left]) =>
    tableRow(period === chosen.period, element("td", { className: "when" }, periods[period - 1].period), element("td", {}, wordList(words, entered)), element("td", {}, wordList(left))),
  );
  const remark = changes.length < history.length && note(`A ${data.unit} with no change is not listed.`);
  byId(id).replaceChildren(...caption, table(["Period", "Leading words, with new ones marked", "Left"], rows), more, remark || "");
}
