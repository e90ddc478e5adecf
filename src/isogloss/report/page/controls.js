const control = (name) => document.getElementById(name);

function choose(changes) {
  Object.assign(chosen, changes);
  // Every author is on "all topics", so a share needs a topic.
  if (!chosen.topic && chosen.measure === "share") chosen.measure = "authors";
  control("measure").querySelector("[value=share]").disabled = !chosen.topic;
  for (const name in chosen) control(name).value = chosen[name];
  const note = NOTES[periods[chosen.period - 1]?.note];
  control("period-name").value = periodName(chosen.period) + (note ? ` (${note})` : "");

  drawMap();
  drawRanking();
  if (periods.length) {
    drawTimeline("volume", People, ["authors"]);
    drawTimeline("mood", "Mood", ["positive", "negative"]);
    drawHeatMap();
  }
  drawTopics();
  drawCalibration();
}

control("region").append(...data.regions.map((region, i) => new Option(region.name, i)));
control("topic").append(...d3.range(data.topics.length + 1).map((i) => new Option(topicName(i), i)));
control("measure").append(...Object.entries(MEASURES).map(([key, { name }]) => new Option(name, key)));
control("period").max = periods.length;
control("period-control").hidden = periods.length < 2;
control("when").hidden = !periods.length;
for (const name in chosen) {
  control(name).oninput = ({ target }) => choose({ [name]: name === "measure" ? target.value : Number(target.value) });
}

let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) choose({});
  drawnWidth = innerWidth;
});
choose({});
