// Values on hover. Each figure carries JSON from hover_json() in chart.cpp:
//   keys:  [name, colour, stroke] for each series
//   stops: [pixel, heading, ...readings], a reading being [value, pixel] or null for each series
// Names are only ever set as textContent.
"use strict";

const MOST_ROWS = 16;

function add(parent, className, text = "") {
  const child = parent.appendChild(document.createElement("div"));
  child.className = className;
  child.textContent = text;
  return child;
}

function addMark(parent, tag, attributes) {
  const mark = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) mark.setAttribute(name, value);
  return mark;
}

const tooltip = add(document.body, "tooltip");
tooltip.hidden = true;

function hide() {
  tooltip.hidden = true;
  document.querySelector(".crosshair")?.remove();
}

function drawCrosshair(svg, chart, pixel, rows) {
  const [, top, , bottom] = chart.box;
  const marks = addMark(svg, "g", { class: "crosshair", "pointer-events": "none" });
  if (chart.bars) {
    const height = (bottom - top) / chart.stops.length;
    addMark(marks, "rect", { y: pixel - height / 2, width: "100%", height, opacity: 0.06 });
    return;
  }
  addMark(marks, "path", { d: `M${pixel} ${top}V${bottom}`, stroke: "#52606d" });
  for (const row of rows.filter((row) => row.pixel >= top)) {
    addMark(marks, "circle", { cx: pixel, cy: row.pixel, r: 4, fill: row.colour, stroke: "#fff" });
  }
}

function fillTooltip(heading, rows, unit, leftOut) {
  tooltip.replaceChildren();
  add(tooltip, "place", heading);
  for (const { name, colour, stroke, value } of rows) {
    const row = add(tooltip, "row");
    add(row, `swatch ${stroke}`).style.color = colour;
    add(row, "name", name);
    add(row, "number", value + unit);
  }
  if (leftOut > 0) add(tooltip, "name", `+${leftOut} more, further from the pointer`);
}

// Beside the pointer, on whichever side has room.
function placeTooltip({ clientX, clientY }) {
  tooltip.hidden = false;
  const { width, height } = tooltip.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const left = clientX + width + 20 < clientWidth ? clientX + 16 : clientX - width - 16;
  tooltip.style.left = `${Math.max(left, 4)}px`;
  tooltip.style.top = `${Math.max(Math.min(clientY + 16, clientHeight - height - 4), 4)}px`;
}

function show(svg, chart, event) {
  hide();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const [left, top, , bottom] = chart.box;
  if (y < top - 6 || y > bottom + 6 || (!chart.bars && x < left - 16) || !chart.stops.length) return;

  const [along, across] = chart.bars ? [y, x] : [x, y];
  const [pixel, heading, ...readings] = chart.stops.reduce((best, stop) =>
    Math.abs(stop[0] - along) < Math.abs(best[0] - along) ? stop : best);
  const all = chart.keys.flatMap(([name, colour, stroke], at) =>
    readings[at] ? [{ at, name, colour, stroke, value: readings[at][0], pixel: readings[at][1] }] : []);
  const rows = all
    .sort((a, b) => Math.abs(a.pixel - across) - Math.abs(b.pixel - across))
    .slice(0, MOST_ROWS)
    .sort((a, b) => a.at - b.at);

  drawCrosshair(svg, chart, pixel, rows);
  fillTooltip(heading, rows, chart.unit, all.length - rows.length);
  placeTooltip(event);
}

for (const data of document.querySelectorAll("figure script")) {
  const svg = data.parentElement.querySelector("svg");
  let chart;
  for (const type of ["pointermove", "pointerdown"]) {
    svg.addEventListener(type, (event) => show(svg, (chart ??= JSON.parse(data.textContent)), event));
  }
  // A finger leaves as soon as it lifts, and its reading should stay.
  svg.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hide());
}
addEventListener("scroll", hide);
