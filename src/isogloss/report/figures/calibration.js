function drawCalibration() {
  if (!data.calibration.length) return;
  const axis = { domain: [0, 1], tickFormat: ".0%", ticks: 5, grid: true, labelArrow: "none" };
  const at = { x: "confidence", y: "accuracy" };
  const plot = Plot.plot({
    width: Math.min(widthOf("calibration"), 420),
    height: 230,
    marginBottom: 36,
    marginTop: 26,
    style: { fontSize: "11px" },
    ariaLabel: "Calibration",
    x: { ...axis, label: "Stated confidence in the region" },
    y: { ...axis, label: "Actually right" },
    r: { range: [0, 8] },
    marks: [
      Plot.line([[0, 0], [1, 1]], { stroke: COLOURS.grey, strokeDasharray: "4 3" }),
      Plot.line(data.calibration, { ...at, stroke: COLOURS.authors }),
      Plot.dot(data.calibration, { ...at, r: "authors", fill: COLOURS.authors, title: (bin) => `${bin.authors} ${data.people}` }),
    ],
  });
  const subtitle = element("p", { className: "note" }, "Points on the dashed line mean that the probabilities can be taken at their word.");
  showFigure("calibration", "Calibration", subtitle, plot);
}
