const CLOUD_HEIGHT = 150;
const layouts = new Map();

function drawClouds(id) {
  const width = widthOf(id);
  const columns = Math.max(1, Math.min(Math.floor(width / 250), topics.length === 5 || topics.length === 6 ? 3 : 4));
  const [shown, more] = firstFew(id, rankedTopics(), columns === 1 ? 3 : TOPICS_SHOWN, isChosenTopic);
  const [step, rise] = [Math.floor((width + 10) / columns), CLOUD_HEIGHT + 36];
  const plot = canvas(width, Math.ceil(shown.length / columns) * rise);
  shown.forEach((topic, i) => {
    const panel = plot
      .append("g")
      .attr("transform", `translate(${(i % columns) * step},${Math.floor(i / columns) * rise})`)
      .attr("text-anchor", "middle");
    panel
      .append("rect")
      .attr("x", 1)
      .attr("y", 1)
      .attr("width", step - 12)
      .attr("height", rise - 10)
      .attr("rx", 6)
      .attr("fill", "#f7f8fa")
      .attr("stroke", isChosenTopic(topic) ? INK : "none");
    panel
      .append("text")
      .attr("x", step / 2 - 5)
      .attr("y", 19)
      .attr("font-size", 11)
      .attr("fill", SOFT)
      .text(`${topic.code} · ${cutTo(topic.name, step - 50)}`);
    const key = `${topic.index} ${step}`;
    if (!layouts.has(key)) layouts.set(key, layOut(data.topicWords[topic.index - 1] ?? [], step - 24));
    panel
      .append("g")
      .attr("class", "cloud")
      .attr("transform", `translate(${step / 2 - 5},${CLOUD_HEIGHT / 2 + 24})`)
      .selectAll()
      .data(layouts.get(key))
      .join("text")
      .attr("x", (word) => word.x)
      .attr("y", (word) => word.y + 0.33 * word.size)
      .attr("font-size", (word) => word.size)
      .attr("font-weight", (word) => word.boldness)
      .attr("fill", (word) => (word.boldness > 400 ? "#4a3585" : "#44505e"))
      .text((word) => isolated(word.text));
  });
  showFigure(id, {
    title: "Word clouds",
    subtitle: "A larger word says more about its topic. The words are those of the whole collection.",
    plot: plot.node(),
    after: [more],
  });
}

/** Place each word on the first free spot of a spiral, and drop those that find none. */
function layOut(words, width) {
  const scale = d3.scaleSqrt(
    d3.extent(words, ([, weight]) => weight),
    [10.5, 27],
  );
  const placed = [];
  words.forEach(([text, weight], rank) => {
    const boldness = rank < 4 ? 600 : 400;
    const size = Math.round(
      Math.min(scale(weight), 30 - 1.1 * Math.min(rank, 14), (9.5 * width) / textWidth(text, 10, boldness)),
    );
    const [across, up] = [textWidth(text, size, boldness) / 2 + 2.5, size * (isRightToLeft(text) ? 0.68 : 0.56)];
    for (let turn = 0; turn < 160; turn += 0.1) {
      const [x, y] = [(Math.cos(turn) * turn * width) / 280, (Math.sin(turn) * turn * CLOUD_HEIGHT) / 280].map(
        Math.round,
      );
      const isInside = Math.abs(x) + across <= width / 2 && Math.abs(y) + up <= CLOUD_HEIGHT / 2;
      const isClear = (other) =>
        Math.abs(x - other.x) >= across + other.across || Math.abs(y - other.y) >= up + other.up;
      if (isInside && placed.every(isClear)) return placed.push({ text, size, boldness, x, y, across, up });
    }
  });
  return placed;
}
