// The time axis: how many entries fall when. Dragging along it chooses the dates.
/** @import { Days, Shown } from "../core/types.ts" */
import { isoOf, sayDays } from "../core/dates.js";
import { button, byId, counted, el, fill } from "../core/dom.js";
import { clamp } from "../core/groups.js";
import { state, update } from "../core/state.js";

import { drawLanes } from "./lanes.js";
import {
  dayAt,
  extentOf,
  fitScale,
  placing,
  scale,
  setScale,
  shareOf,
  ticksOf,
  zoomScale,
} from "./scale.js";

const PIXELS_PER_TICK = 84;
const PIXELS_PER_COLUMN = 7;

const [columns, ticks, brush] = [el("div", "columns"), el("div", "ticks"), el("div", "brush")];
const outside = el("div", "outside");
const chart = el(
  "div",
  {
    id: "chart",
    role: "img",
    title:
      "Entries by date, pale where the date is vague. Drag to choose dates, and scroll to zoom.",
  },
  brush,
  columns,
  ticks,
);
const lanes = el("div", { id: "lanes", class: "pane" });

/** @type {Shown} */
let shown;
/** The filters to which the scale was last fitted. */
let fitted = "";

function drawColumns() {
  const step = Math.ceil(((scale.end - scale.start) * PIXELS_PER_COLUMN) / pixels);
  /** @type {Map<number, {firm: number, all: number}>} */
  const counts = new Map();
  let [nEarlier, nLater] = [0, 0];
  for (const entry of shown.anyDate.entries) {
    if (!entry.known || entry.review === "rejected") continue;
    const { first, last } = entry.known;
    if (last + 1 <= scale.start) nEarlier++;
    else if (first >= scale.end) nLater++;
    else {
      const middle = (Math.max(first, scale.start) + Math.min(last + 1, scale.end)) / 2;
      const start = Math.floor(middle / step) * step;
      const { firm, all } = counts.get(start) ?? { firm: 0, all: 0 };
      const isFirm =
        entry.when.basis !== "inferred" && entry.days.last - entry.days.first < 2 * step;
      counts.set(start, { firm: firm + Number(isFirm), all: all + 1 });
    }
  }
  const most = Math.max(4, ...[...counts.values()].map(({ all }) => all));
  const nodes = [...counts].map(([first, { firm, all }]) => {
    const height = `height:${100 * Math.sqrt(all / most)}%;--firm:${(100 * firm) / all}%`;
    return el("span", { style: placing({ first, last: first + step - 1 }) + height });
  });
  fill(columns, ...nodes);
  const notes = [nEarlier > 0 && `${nEarlier} earlier`, nLater > 0 && `${nLater} later`];
  outside.textContent = notes.filter(Boolean).join(", ");
  const days = sayDays({ first: Math.floor(scale.start), last: Math.ceil(scale.end) - 1 });
  const total = [...counts.values()].reduce((sum, { all }) => sum + all, 0);
  chart.setAttribute("aria-label", `${days}: ${counted(total, "entry", "entries")}`);
}

/** @param {Days | undefined} range */
function drawBrush(range) {
  brush.hidden = !range;
  if (range) brush.style.cssText = placing(range);
}

/** The chart's width. Measuring it is slow, so that waits for a change of size. */
let pixels = 0;

export function resizeAxis() {
  pixels = 0;
  redrawAxis();
}

function redrawAxis() {
  if (byId("axis").hidden) return;
  pixels ||= chart.clientWidth;
  if (!pixels) return;
  const labels = ticksOf(pixels / PIXELS_PER_TICK).filter(
    ({ start, label }) => (1 - shareOf(start)) * pixels > 7 * label.length,
  );
  fill(
    ticks,
    ...labels.map(({ start, label }) =>
      el("span", { style: `left:${100 * shareOf(start)}%` }, label),
    ),
  );
  drawColumns();
  drawBrush(shown.range);
  drawLanes(
    lanes,
    state.view === "map" ? [] : shown.anyDate.stays,
    pixels,
    state.view === "whereabouts" ? 6 : 2,
  );
}

/** The chosen dates, as far as they are closed. @param {Days} extent */
function closedRange(extent) {
  const { first, last } = shown.range ?? extent;
  return {
    first: Number.isFinite(first) ? first : Math.min(extent.first, last),
    last: Number.isFinite(last) ? last : Math.max(extent.last, first),
  };
}

/** @param {Shown} next @param {boolean} isWanted */
export function drawAxis(next, isWanted) {
  shown = next;
  const extent = extentOf(shown.anyDate);
  byId("axis").hidden = !isWanted || !extent;
  if (!extent) return;
  const filters = JSON.stringify([
    state.words,
    state.person,
    state.place,
    state.document,
    state.status,
    shown.range === undefined,
  ]);
  const { first, last } = closedRange(extent);
  if (!shown.range && filters !== fitted) fitScale(extent);
  else if (shown.range && !fitted)
    fitScale({ first: Math.min(first, extent.first), last: Math.max(last, extent.last) });
  else if (shown.range && (last < scale.start || first > scale.end)) fitScale({ first, last });
  fitted = filters;
  redrawAxis();
}

/** @param {MouseEvent} event */
function shareAt(event) {
  const { left, width } = chart.getBoundingClientRect();
  return clamp((event.clientX - left) / width, 0, 1);
}

/** @param {number} share */
function pan(share) {
  setScale(dayAt(share), dayAt(1 + share));
}

chart.addEventListener("pointerdown", (down) => {
  if (down.button) return;
  const from = Math.floor(dayAt(shareAt(down)));
  /** @param {PointerEvent} event */
  const rangeTo = (event) => {
    const to = Math.floor(dayAt(shareAt(event)));
    return { first: Math.min(from, to), last: Math.max(from, to) };
  };
  chart.setPointerCapture(down.pointerId);
  chart.onpointermove = (event) => drawBrush(rangeTo(event));
  chart.onlostpointercapture = () => {
    chart.onpointermove = chart.onpointerup = null;
    drawBrush(shown.range);
  };
  chart.onpointerup = (event) => {
    const { first, last } = rangeTo(event);
    const isClick = Math.abs(event.clientX - down.clientX) < 4;
    update(isClick ? { from: "", to: "" } : { from: isoOf(first), to: isoOf(last) });
  };
});

chart.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / chart.clientWidth);
  else zoomScale(2 ** clamp(event.deltaY / 300, -1, 1), shareAt(event));
  redrawAxis();
});

function fit() {
  const extent = extentOf(shown.anyDate, true);
  if (extent) fitScale(closedRange(extent));
}

export function setUpAxis() {
  /** @type {[string, string, () => void][]} */
  const moves = [
    ["‹", "Earlier", () => pan(-0.4)],
    ["−", "Zoom out", () => zoomScale(2)],
    ["+", "Zoom in", () => zoomScale(0.5)],
    ["›", "Later", () => pan(0.4)],
    ["Fit", "Fit the chosen dates, or all", fit],
  ];
  const buttons = moves.map(([label, title, move]) => {
    const press = () => {
      move();
      redrawAxis();
    };
    return button(label, press, { "aria-label": title, title });
  });
  const controls = el("div", "zoom", el("div", "group", ...buttons), outside);
  byId("axis").append(el("div", { id: "ruler", class: "ruler" }, controls, chart), lanes);
}
