let mapView = 0;
let projected = {};

function drawMap(id) {
  const { measure, period, topic } = chosen;
  const caption = { title: `${MEASURES[measure].name}, by region`, subtitle: scope("topic", "period") };
  if (!data.map) return showFigure(id, { ...caption, plot: `No region has enough located ${data.people} to show.` });
  const { width, height, land, shapes } = project(widthOf(id));
  const areas = shapes.map((shape) => ({ ...shape, ...measured(measure, shape.index, period, topic) }));
  const seen = areas.filter((area) => area.isSeen);
  // One scale serves every period, so that moving the slider compares like with like.
  const scaled = period
    ? seen.filter((area) => area.published).flatMap((area) => series(measure, area.index, topic, periods))
    : seen;
  const colour = colourScale(
    measure,
    scaled.map((found) => found.value),
  );

  const plot = canvas(width, height).attr("stroke-linejoin", "round");
  plot.append(() => patterns(id));
  plot.append("path").attr("d", land).attr("fill", LAND).attr("stroke", "#d3d0c8").attr("stroke-width", 0.5);
  const drawn = d3.sort(
    seen,
    (area) => area.isDot,
    (area) => area.state === "zero",
  );
  plot
    .append("g")
    .selectAll()
    .data(drawn)
    .join("path")
    .attr("d", (area) => area.path)
    .attr("data-state", (area) => area.state)
    .attr("fill", (area) => (area.state === "value" ? colour(area.value) : stateFill(id, area.state)))
    .attr("stroke", outlineColour)
    .attr("stroke-width", 0.5)
    .attr("cursor", (area) => (area.published ? "pointer" : null))
    .on("click", (_, area) => area.published && choose({ region: area.index === chosen.region ? 0 : area.index }))
    .append("title")
    .text((area) => `${regionName(area.index)}: ${described(measure, area)}`);
  // Black on white shows against any shade.
  const outline = seen.find((area) => area.index === chosen.region)?.path;
  for (const [stroke, thickness] of outline
    ? [
        ["#fff", 4],
        ["#000", 1.6],
      ]
    : []) {
    plot
      .append("path")
      .attr("d", outline)
      .attr("fill", "none")
      .attr("stroke", stroke)
      .attr("stroke-width", thickness)
      .attr("pointer-events", "none");
  }

  const unshaded = `no ${data.people} found${data.hasOwnAreas ? ", or outside the areas" : " at any time"}`;
  const entries = [...stateEntries(id, seen), { label: unshaded, fill: LAND, stroke: LINE }];
  const beyond = areas.filter((area) => area.published && !area.isSeen).length;
  const remarks = note(
    beyond && `${beyond} published ${beyond > 1 ? "regions lie" : "region lies"} outside this view.`,
    measure === "per_100k" &&
      "The rate counts those in this collection, not residents: platforms are used more in some places than others.",
  );
  const key = keyOf(width, entries, measure, seen.some(hasValue) && colour);
  showFigure(id, {
    ...caption,
    plot: plot.node(),
    key,
    tools: [viewPicker(), button("geojson", "Save GeoJSON", saveRegions)],
    after: [remarks],
  });
}

function outlineColour({ state, isDot }) {
  if (state === "value") return isDot ? SOFT : "#fff";
  return state === "zero" ? SOFT : LINE;
}

function viewPicker() {
  return picker(
    "view",
    "Map view",
    data.map.views.map((view, i) => [i, view.name]),
    mapView,
    (view) => {
      mapView = view;
      redrawOnly("map");
    },
  );
}

/** The shapes as SVG paths, equal in area. They are kept until the view or the width changes. */
function project(width) {
  if (projected.width === width && projected.view === mapView) return projected;
  const { bounds } = data.map.views[mapView];
  const height = Math.round(width * (bounds ? (width < 500 ? 0.8 : 0.64) : 0.5));
  const [west, south, east, north] = bounds ?? [-160, -55, 179, 75];
  const frame = d3.cross(d3.ticks(0, 1, 10), d3.ticks(0, 1, 10), (x, y) => [
    west + x * (east - west),
    south + y * (north - south),
  ]);
  const projection = bounds
    ? d3
        .geoAzimuthalEqualArea()
        .rotate([-(west + east) / 2, -(south + north) / 2])
        .clipAngle(90)
    : d3.geoEqualEarth();
  projection
    .fitExtent(
      [
        [6, 6],
        [width - 6, height - 6],
      ],
      { type: "MultiPoint", coordinates: frame },
    )
    .clipExtent([
      [0, 0],
      [width, height],
    ]);
  const path = d3
    .geoPath(projection)
    .digits(1)
    .pointRadius(bounds ? 3 : Math.max(1.4, width / 300));
  const polygons = (coordinates) => ({ type: "MultiPolygon", coordinates });
  const shapes = regions
    .filter((region) => region.centre)
    .map((region) => {
      const outline = polygons(data.map.polygons[region.index]);
      const isDot = region.published && path.area(outline) < 14;
      const drawn = path(isDot ? { type: "Point", coordinates: region.centre } : outline);
      return { ...region, isDot, path: drawn, isSeen: Boolean(drawn) };
    });
  return (projected = { width, height, view: mapView, shapes, land: path(polygons(data.map.land)) });
}

function saveRegions() {
  const { period, topic } = chosen;
  const features = regions
    .filter((region) => region.centre)
    .map(({ code, name, index }) => {
      const row = cells.get([index, period, topic].join());
      // D3 winds rings the other way round from the standard.
      const coordinates = data.map.polygons[index].map((rings) => rings.map((ring) => [...ring].reverse()));
      const properties = {
        region: code,
        name,
        period: periods[period - 1]?.period ?? "all",
        topic: topics[topic - 1]?.code ?? "all",
        ...Object.fromEntries(data.columns.map((column, i) => [column, row?.[i] ?? null])),
        note: row ? (periods[period - 1]?.note ?? null) : measured("authors", index, period, topic).state,
        ...(data.synthetic && { synthetic: true }),
      };
      const geometry = coordinates.length
        ? { type: "MultiPolygon", coordinates }
        : { type: "Point", coordinates: regions[index].centre };
      return { type: "Feature", id: code, properties, geometry };
    });
  download("regions.geojson", "application/geo+json", JSON.stringify({ type: "FeatureCollection", features }));
}
