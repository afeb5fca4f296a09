// Each chart's labels that print over each other, or run off the chart. Labels may be slanted, so
// they are compared as rotated rectangles, by the separating axis theorem.
() => {
  const corners = (text) => {
    const { x, y, width, height } = text.getBBox();
    const [top, bottom] = [y + 0.18 * height, y + 0.85 * height]; // the ink, without the leading
    return [[x, top], [x + width, top], [x + width, bottom], [x, bottom]].map(([x, y]) =>
      new DOMPoint(x, y).matrixTransform(text.getScreenCTM()));
  };
  const apart = (a, b) => [0, 1].some((side) => {
    const [dx, dy] = [a[side + 1].x - a[side].x, a[side + 1].y - a[side].y];
    const [p, q] = [a, b].map((box) => box.map(({ x, y }) => (x * dx + y * dy) / Math.hypot(dx, dy)));
    return Math.max(...p) <= Math.min(...q) + 0.5 || Math.max(...q) <= Math.min(...p) + 0.5;
  });
  return [...document.querySelectorAll(".js-plotly-plot")].flatMap((plot) => {
    const frame = plot.getBoundingClientRect();
    const labels = [...plot.querySelectorAll("svg text")]
      .filter((text) => text.textContent.trim() && text.checkVisibility({ visibilityProperty: true }))
      .map((text) => [text.textContent, corners(text)]);
    return labels.flatMap(([name, box], number) => [
      ...labels.slice(0, number)
        .filter(([, other]) => !apart(box, other) && !apart(other, box))
        .map(([other]) => `${name} over ${other}`),
      ...(box.some(({ x }) => x < frame.left - 1 || x > frame.right + 1) ? [`${name} is cut off`] : []),
    ]);
  });
}
