function drawCalibration(id) {
  const axis = { domain: [0, 1], tickFormat: ".0%", ticks: 5, grid: true, labelArrow: "none" };
  const at = { x: "confidence", y: "accuracy" };
  const plot = Plot.plot({
    width: Math.min(widthOf(id), 460),
    height: 290,
    marginBottom: 36,
    marginTop: 26,
    style: PLOT_STYLE,
    x: { ...axis, label: "Stated confidence in the region", labelOffset: 32 },
    y: { ...axis, label: "Actually right" },
    r: { range: [2, 8] },
    marks: [
      Plot.line(
        [
          [0, 0],
          [1, 1],
        ],
        { stroke: SOFT, strokeDasharray: "4 3" },
      ),
      Plot.line(data.calibration, { ...at, stroke: MEASURES.authors.colour }),
      Plot.dot(data.calibration, {
        ...at,
        r: "authors",
        fill: MEASURES.authors.colour,
        title: (bin) => `${bin.authors} ${data.people}`,
      }),
    ],
  });
  showFigure(id, {
    title: "Calibration",
    subtitle: "On the dashed line, a probability can be taken at its word.",
    plot,
  });
}
