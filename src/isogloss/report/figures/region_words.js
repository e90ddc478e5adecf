const WORD_REGIONS = 12;

function drawRegionWords(id) {
  const own = new Map(data.regionWords);
  if (chosen.region) return drawOneRegionsWords(id, own.get(chosen.region));
  const [shown, more] = firstFew(id, [...own], WORD_REGIONS);
  const rows = shown.map(([region, words]) =>
    tableRow(
      false,
      element("td", { className: "place" }, chooser(id, "region", region, regions[region].name)),
      element("td", {}, wordList(words.slice(0, 10).map(([word]) => word))),
    ),
  );
  byId(id).replaceChildren(
    ...(rows.length
      ? [table(["Region", "Its own words, the most telling first"], rows), more]
      : [nothing("No word clearly sets any region apart.")]),
  );
}

function drawOneRegionsWords(id, words) {
  const caption = { title: "The region's own words", subtitle: scope("region") };
  if (!words)
    return showFigure(id, {
      ...caption,
      plot:
        chosen.region > data.wordsReach
          ? "Its words are left out, to keep this page small."
          : "No word clearly sets this region apart.",
    });
  const width = Math.min(widthOf(id), 640);
  const marginLeft = nameMargin(
    words.map(([word]) => word),
    width,
  );
  const plot = Plot.plot({
    width,
    height: 19 * words.length + 44,
    marginLeft,
    marginTop: 6,
    marginBottom: 42,
    style: PLOT_STYLE,
    x: {
      label: "How clearly it is used more here (z-score)",
      labelAnchor: "center",
      labelOffset: 35,
      labelArrow: "none",
      grid: true,
      nice: true,
      ticks: 5,
    },
    y: { type: "band", domain: d3.range(words.length), padding: 0.25 },
    marks: [
      nameAxis((row) => words[row][0], marginLeft),
      Plot.barX(words, { x: ([, weight]) => weight, y: (_, row) => row, fill: MEASURES.authors.colour }),
    ],
  });
  showFigure(id, { ...caption, plot });
}
