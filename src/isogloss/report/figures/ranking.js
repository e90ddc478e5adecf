const RANKED_REGIONS = data.map?.views[0].bounds ? 10 : 8;

function drawRanking(id) {
  const { measure, period, topic } = chosen;
  const found = regions
    .filter((region) => region.index && region.published)
    .map((region) => ({ ...region, ...measured(measure, region.index, period, topic) }))
    .filter((region) => hasValue(region) || region.index === chosen.region);
  const ranked = (list) =>
    d3.sort(
      list,
      (region) => !region.centre,
      (region) => -(region.value ?? -1),
    );
  const isNotable = (region) =>
    !region.centre && measured("authors", region.index, 0, 0).value > 0.02 * measured("authors", 0, 0, 0).value;
  // Regions come largest first. Ranking all of them by a rate would put the noisiest on top.
  const [shown, more] = firstFew(
    id,
    measure === "authors" ? ranked(found) : found,
    RANKED_REGIONS,
    (region) => region.index === chosen.region || isNotable(region),
  );
  const rows = ranked(shown).map((region) =>
    tableRow(
      region.index === chosen.region,
      element("td", {}, chooser(id, "region", region.index, region.name)),
      numberCell(measure, region),
    ),
  );
  const heads = [shown.length < found.length ? "Largest regions" : "Region", [MEASURES[measure].name, "n"]];
  byId(id).replaceChildren(...(rows.length ? [table(heads, rows), more] : []));
}
