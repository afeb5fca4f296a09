// A Plotly chart that is updated in place. Streamlit's own starts afresh at each change, which
// takes several times as long, and cannot fit a chart to the width that it gets.
const TICK_ROOM = 15; // pixels that a slanted label needs along an axis
const LATER_MS = 300; // before a chart that is out of sight is updated

function loadPlotly(path) {
  return (window.plotlyLoading ??= new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: path });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  }));
}

function themeOf(holder) {
  const { color, fontFamily } = getComputedStyle(holder);
  const axis = {
    automargin: true, gridcolor: "#8883", zerolinecolor: "#8886", ticks: "", ticklabelstandoff: 4,
    title: { standoff: 8, font: { size: 14 } },
  };
  const layout = {
    font: { color, family: fontFamily },
    paper_bgcolor: "#0000",
    plot_bgcolor: "#0000",
    xaxis: { ...axis, showgrid: false },
    yaxis: axis,
    modebar: { bgcolor: "#0000", color: "#888", activecolor: color },
    hoverlabel: { namelength: -1 },
  };
  return { layout, data: { heatmap: [{ textfont: { color } }] } };
}

// Words along the bottom become rows, where they would overprint.
function turnedToFit({ data, layout }, width) {
  const count = layout.xaxis?.tickvals?.length;
  if (!layout.meta?.turns || count * TICK_ROOM < width - 100) return { data, layout };
  return {
    data: data.map(({ x, y, hovertemplate, ...rest }) => ({
      ...rest, x: y, y: x, hovertemplate: hovertemplate?.replace("%{y", "%{x"),
    })),
    layout: {
      ...layout,
      height: 150 + 20 * count,
      xaxis: { ...layout.yaxis, showgrid: true },
      yaxis: { ...layout.xaxis, tickangle: 0, showgrid: false },
    },
  };
}

// A point's label moves to another side of it, or is hidden, where it would overprint one before.
function spreadLabels(plot) {
  const labels = [...plot.querySelectorAll(".textpoint text")].filter((text) => text.textContent);
  for (const { style } of labels) style.translate = style.visibility = "";
  const frame = plot.getBoundingClientRect();
  const boxes = labels.map((label) => label.getBoundingClientRect());
  const taken = [...plot.querySelectorAll(".xtick, .ytick, .legend")].map((part) => part.getBoundingClientRect());
  labels.forEach((label, number) => {
    const { left, top, width, height } = boxes[number];
    const [aside, down] = [width / 2 + 9, height / 2 + 7];
    const move = [[0, 0], [0, 2 * down], [aside, down], [-aside, down]].find(([x, y]) =>
      left + x >= frame.left && left + x + width <= frame.right &&
      taken.every((box) => left + x >= box.right || left + x + width <= box.left ||
                           top + y >= box.bottom || top + y + height <= box.top));
    if (!move) return (label.style.visibility = "hidden");
    taken.push(new DOMRect(left + move[0], top + move[1], width, height));
    if (move[1]) label.style.translate = `${move[0]}px ${move[1]}px`;
  });
}

async function draw(chart) {
  const { plot, holder, given } = chart;
  const Plotly = await loadPlotly(given.plotly);
  const width = Math.floor(holder.clientWidth);
  const theme = themeOf(holder);
  const state = JSON.stringify([width, theme, given.figure]);
  if (!width || state === chart.drawn) return;
  const isNew = !chart.drawn;
  chart.drawn = state;
  const { data, layout } = turnedToFit(JSON.parse(given.figure), width);
  if (layout.meta?.square) layout.height = Math.min(layout.height, width);
  const byMouse = matchMedia("(hover: hover)").matches;
  if (width !== plot.layout?.width) delete layout.transition;
  holder.style.height = `${layout.height}px`;
  // Where only the marks' places differ, on fixed axes, they are moved and nothing is drawn again.
  const frame = JSON.stringify([width, theme, layout, data.map(({ x, y, ...rest }) => rest)]);
  const isFixed = layout.xaxis?.range && layout.yaxis?.range && !layout.meta?.spreads;
  if (frame === chart.frame && isFixed && data.every(({ type }) => type === "scatter")) {
    const atOnce = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
    return Plotly.animate(plot, { data }, atOnce).catch(() => {}); // a later move cuts it short
  }
  chart.frame = frame;
  await Plotly.react(
    plot,
    data,
    // On a phone, a drag must scroll the page.
    { ...layout, width, template: theme, dragmode: byMouse && "zoom" },
    {
      displaylogo: false,
      displayModeBar: byMouse && "hover",
      modeBarButtons: [["toImage", "resetScale2d"]],
      toImageButtonOptions: { format: "svg", filename: given.name },
    },
  );
  if (isNew) {
    const click = ({ points: [{ id, curveNumber, customdata }] }) =>
      chart.given.clickable && chart.send("click", { id, curve: curveNumber, customdata });
    plot.on("plotly_click", click);
    plot.on("plotly_relayout", () => plot.layout.meta?.spreads && spreadLabels(plot));
  }
  if (layout.meta?.spreads) spreadLabels(plot);
}

export default function ({ data, key, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".chart");
  // Streamlit may draw the component afresh, and the plot should outlast that.
  const charts = (window.charts ??= {});
  const chart = (charts[key] ??= { plot: document.createElement("div") });
  Object.assign(chart, { holder, given: data, send: setTriggerValue });
  holder.ariaLabel = data.about;
  holder.style.height ||= `${chart.plot.layout?.height ?? data.height}px`;
  if (chart.plot.parentElement !== holder) holder.replaceChildren(chart.plot);

  clearTimeout(chart.timer);
  chart.watcher?.disconnect();
  const { top, bottom } = holder.getBoundingClientRect();
  const watch = () => {
    draw(chart);
    (chart.watcher = new ResizeObserver(() => requestAnimationFrame(() => draw(chart)))).observe(holder);
  };
  if (chart.drawn && (top > innerHeight || bottom < 0)) chart.timer = setTimeout(watch, LATER_MS);
  else watch();
  holder.ontransitionend = () => draw(chart); // of its colour, when the theme is switched

  return () =>
    setTimeout(() => {
      if (chart.plot.isConnected || charts[key] !== chart) return;
      chart.watcher?.disconnect();
      window.Plotly?.purge(chart.plot);
      delete charts[key];
    }, 1000);
}
