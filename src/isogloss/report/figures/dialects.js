// Okabe and Ito's colours, which colour-blind readers can tell apart.
const DIALECT_COLOURS = ["#4d5866", "#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"];

function drawDialects(id) {
  const { names, shares } = data.dialects;
  const colour = d3.scaleOrdinal(d3.range(names.length), DIALECT_COLOURS);
  const byRegion = d3.group(
    shares.flat().filter(({ region }) => !region || regions[region].centre || region === chosen.region),
    (share) => share.region,
  );
  const [rows, more] = firstFew(id, [...byRegion.keys()], 12, (region) => region === chosen.region);
  const own = byRegion
    .get(chosen.region)
    ?.map((share) => tableRow(false, element("td", {}, names[share.dialect]), numberCell("share", share)));
  byId("dialect-numbers").replaceChildren(
    own
      ? table([regionName(chosen.region), ["Share", "n"]], own)
      : nothing(`${regionName(chosen.region)} has too little Arabic to publish.`),
  );

  if (!rows.length) return byId(id).replaceChildren();
  const width = widthOf(id);
  const name = (region) => regions[region].name;
  const marginLeft = nameMargin(rows.map(name), width);
  const stacked = { x: "value", y: "region", z: "dialect", order: "dialect" };
  const shown = rows.flatMap((region) => byRegion.get(region)).filter(hasValue);
  const isWide = (share) => share.value * (width - marginLeft) > 34;
  const plot = Plot.plot({
    width,
    height: 26 * rows.length + 32,
    marginLeft,
    marginTop: 6,
    marginBottom: 26,
    style: PLOT_STYLE,
    color: { type: "identity" },
    x: { label: null, domain: [0, 1], ticks: 5, tickFormat: ".0%" },
    y: { type: "band", domain: rows, padding: 0.2 },
    marks: [
      () => patterns(id),
      nameAxis(name, marginLeft, chosen.region),
      Plot.barX(rows, { x1: 0, x2: 1, y: (region) => region, fill: stateFill(id, "withheld") }),
      Plot.barX(shown, {
        ...stacked,
        fill: (share) => colour(share.dialect),
        stroke: "#fff",
        title: (share) => `${regionName(share.region)}, ${names[share.dialect]}: ${described("share", share)}`,
      }),
      Plot.text(
        shown,
        Plot.stackX({
          ...stacked,
          text: (share) => (isWide(share) ? percent(share.value) : ""),
          fill: (share) => (d3.lab(colour(share.dialect)).l < 52 ? "#fff" : "#000"),
          pointerEvents: "none",
        }),
      ),
    ],
  });
  const hasGap = rows.some((region) => d3.sum(byRegion.get(region), (share) => share.value) < 0.99);
  const entries = [
    ...names.map((label, i) => shown.some((share) => share.dialect === i) && { label, fill: colour(i) }),
    ...stateEntries(id, hasGap ? [{ state: "withheld" }] : []),
  ];
  const subtitle = `Among ${data.people === "authors" ? "authors who write in Arabic, by their main dialect" : "posts in Arabic"} · All topics · All periods`;
  showFigure(id, { title: "Dialect shares, by region", subtitle, plot, key: keyOf(width, entries), after: [more] });
}
