// Each figure, and the choices that change it. A figure whose box is not on the page is skipped.
const FIGURES = [
  ["map", drawMap, "region topic period measure"],
  ["ranking", drawRanking, "region topic period measure"],
  ["span", drawSpan, ""],
  ["volume", drawVolume, "region topic period measure"],
  ["mood", drawMood, "region topic period"],
  ["volume-heat", (id) => drawHeatMap(id, volumeMeasure()), HEAT_MAP_FOLLOWS],
  ["mood-heat", (id) => drawHeatMap(id, moodMeasure()), HEAT_MAP_FOLLOWS],
  ["alert-list", drawAlerts, "region topic period"],
  ["overlay", drawOverlay, "region period measure"],
  ["lags", drawLags, "region measure"],
  ["topics", drawTopics, "region topic period"],
  ["clouds", drawClouds, "region topic period"],
  ["topic-share", drawTopicShare, "region topic period"],
  ["topic-history", drawTopicHistory, "region topic period"],
  ["region-words", drawRegionWords, "region"],
  ["dialects", drawDialects, "region"],
  ["capital-list", drawCapitals, "region period"],
  ["capital-mood", drawCapitalMood, "region period measure"],
  ["calibration", drawCalibration, ""],
]
  .filter(([id]) => byId(id))
  .map(([id, draw, follows]) => ({ id, draw, follows: follows.split(" ") }));

function redraw(isDue = () => true) {
  const focused = document.activeElement?.name;
  for (const figure of FIGURES.filter(isDue)) figure.draw(figure.id);
  if (focused) document.getElementsByName(focused)[0]?.focus({ preventScroll: true });
}

const redrawOnly = (...ids) => redraw((figure) => ids.includes(figure.id));

function choose(changes) {
  const before = { ...chosen };
  Object.assign(chosen, changes);
  // Every author is on "all topics", so a share needs a topic.
  if (chosen.measure === "share" && !chosen.topic) {
    if (changes.measure) chosen.topic = topicInFocus();
    else chosen.measure = "authors";
  }
  if (changes.measure) compared.measure = isMood(chosen.measure) ? chosen.measure : "authors";
  for (const name in chosen) byId(name).value = chosen[name];
  byId("period-name").value = periodName(chosen.period);
  byId("period").ariaValueText = scope("period");
  byId("reset").disabled = !(chosen.region || chosen.topic || chosen.period);
  const widens = chosen.period && !isCharted(chosen.period);
  if (widens) charted = periods;
  redraw((figure) => widens || figure.follows.some((name) => chosen[name] !== before[name]));
}

const offered = Object.keys(MEASURES).filter(
  (name) => data.columns.includes(name) && (name !== "share" || topics.length),
);
byId("measure").append(...offered.map((name) => new Option(MEASURES[name].name, name)));
const listed = d3.sort(
  regions.filter((region) => region.published),
  (a, b) => !!a.index - !!b.index || !a.centre - !b.centre || a.name.localeCompare(b.name),
);
byId("region").append(...listed.map(({ index }) => new Option(regionName(index), index)));
byId("topic").append(...d3.range(topics.length + 1).map((index) => new Option(topicName(index), index)));
byId("period").max = periods.length;
byId("period-control").hidden = periods.length < 2;
for (const name in chosen) {
  byId(name).oninput = ({ target }) => choose({ [name]: name === "measure" ? target.value : Number(target.value) });
}
byId("reset").onclick = () => choose({ region: 0, topic: 0, period: 0 });

// In a notebook's frame, a link to an anchor would load the notebook itself.
for (const link of document.querySelectorAll("#contents a")) {
  link.onclick = (event) => {
    event.preventDefault();
    goTo(link.getAttribute("href").slice(1));
  };
}

function goTo(id) {
  Object.assign(byId(id), { tabIndex: -1 }).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}

byId("copy").onclick = () => {
  getSelection().selectAllChildren(byId("methods-text"));
  byId("copied").value = document.execCommand("copy") ? "Copied." : "Selected: copy it with the keyboard.";
};

let drawnWidth;
function fit() {
  if (document.body.clientWidth !== drawnWidth) redraw();
  drawnWidth = document.body.clientWidth;
}
addEventListener("resize", fit);
// Paper gets the desktop layout, whatever the screen.
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    document.body.classList.toggle("printing", event === "beforeprint");
    fit();
  });
}
choose({});
fit();
