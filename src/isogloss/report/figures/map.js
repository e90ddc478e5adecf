function drawMap() {
  const { measure, period, topic } = chosen;
  const show = (...parts) => showFigure("map", `${MEASURES[measure].name} by region`, scope("topic", "period"), ...parts);
  if (!data.map) return show("No region has enough located " + data.people + " to show.");
  if (periods[period - 1]?.note === "no_data") return show("No data for this period.");

  const numbers = new Map(data.regions.map((region, i) => [region.code, i]));
  const regions = data.map.regions.map((region) => {
    const index = numbers.get(region.code);
    return { ...region, index, found: index ? measured(measure, index, period, topic) : null };
  });
  const published = regions.filter((region) => region.found);
  const color = colourScale(measure, published.map((region) => region.found.value));
  const width = widthOf("map");
  const projection = mapProjection(data.map.view);
  const height = Math.round(width * (data.map.view ? 0.62 : 0.46));
  const path = d3.geoPath(projection.fit(width, height));
  const tiny = published.filter((region) => !region.shape || path.area(region.shape) < 16);
  const title = (region) => `${region.name}: ${described(measure, region.found)}`;
  const shapes = (list, options) => Plot.geo(list.filter((r) => r.shape), { geometry: (r) => r.shape, title, ...options });
  const clickable = (list) => (index, scales, values, dimensions, context, next) => {
    const group = next(index, scales, values, dimensions, context);
    d3.select(group).selectChildren().style("cursor", "pointer").on("click", (_, i) => choose({ region: list[i].index === chosen.region ? 0 : list[i].index }));
    return group;
  };
  const fill = (region) => region.found.value;

  const plot = Plot.plot({
    width,
    height,
    color,
    ariaLabel: `Map of ${MEASURES[measure].name}`,
    projection: { type: () => projection.fit(width, height) },
    marks: [
      hatching("map-withheld"),
      Plot.geo(data.map.land, { fill: "#eef0f2", stroke: "#c9cfd6", strokeWidth: 0.5 }),
      shapes(regions.filter((region) => !region.found), { fill: "url(#map-withheld)", stroke: "#c9cfd6", strokeWidth: 0.4 }),
      shapes(published, { fill, stroke: "#fff", strokeWidth: 0.5, render: clickable(published.filter((r) => r.shape)) }),
      Plot.dot(tiny, { x: (r) => r.centre[0], y: (r) => r.centre[1], r: 2.5, fill, stroke: "#6f8aa5", strokeWidth: 0.4, title, render: clickable(tiny) }),
      shapes(regions.filter((region) => region.index === chosen.region), { stroke: "#000", strokeWidth: 1.5, pointerEvents: "none" }),
    ],
  });
  const swatches = [["withheld", "withheld"], ["land", `no ${data.people} found`]];
  show(plot, published.length ? colourKey(measure, color, ...swatches) : element("p", { className: "note" }, "Every region is withheld for this choice."));
}

/** An equal-area projection centred on the view, or of the inhabited world. */
function mapProjection(view) {
  const [west, south, east, north] = view ?? [-165, -55, 179, 75];
  const outline = d3.cross(d3.ticks(0, 1, 10), d3.ticks(0, 1, 10), (x, y) => [west + x * (east - west), south + y * (north - south)]);
  const projection = view ? d3.geoAzimuthalEqualArea().rotate([-(west + east) / 2, -(south + north) / 2]) : d3.geoEqualEarth();
  const inset = view ? 8 : 0;
  return { fit: (width, height) => projection.fitExtent([[inset, inset], [width - inset, height - inset]], { type: "MultiPoint", coordinates: outline }) };
}
