// A lane of stays for each person, under the time axis.
/** @import { Days, Stay } from "../core/types.ts" */
import { choose } from "../core/actions.js";
import { daysOf, overlaps, sayStay } from "../core/dates.js";
import { el, link, pressable } from "../core/dom.js";
import { grouped } from "../core/groups.js";
import { appendList, clearPane } from "../core/list.js";
import { model, nameOf, uniqueNameOf } from "../core/model.js";
import { state, update } from "../core/state.js";
import { colourOf } from "./labels.js";
import { placing, scale, shareOf } from "./scale.js";

const MIN_PIXELS = 6;
const MIN_LABEL = 40;
const PIXELS_PER_LETTER = 5.8;

/**
 * @typedef {object} Bar All but the days and the row are in pixels.
 * @property {Stay} stay
 * @property {Days} days
 * @property {number} row
 * @property {number} left
 * @property {number} right
 * @property {number} label The width that its label wants.
 * @property {number} room The width that it gets.
 */

/** Those who have most stays come first. @param {Stay[]} stays */
export function staysByPerson(stays) {
  return [...grouped(stays, (stay) => [stay.person])].sort((a, b) => b[1].length - a[1].length);
}

/** The part of a stay's bar in which they were surely there. @param {Stay} stay @param {Days} drawn */
function surePart(stay, drawn) {
  const [first, last] = [daysOf(stay.arrival).last, daysOf(stay.departure).first];
  if (stay.absent || first > last || !overlaps({ first, last }, drawn)) return undefined;
  const width = drawn.last + 1 - drawn.first;
  const [left, right] = [first - drawn.first, drawn.last - last].map((n) =>
    Math.max(0, (100 * n) / width),
  );
  return el("span", { class: "sure", style: `left:${left}%;right:${right}%` });
}

/** Whether they were surely there for much of its bar. @param {Stay} stay */
function isSharp({ known, arrival, departure }) {
  const sure = Math.max(daysOf(departure).first - daysOf(arrival).last + 1, 0.5);
  return Boolean(known && known.last - known.first + 1 <= 2 * sure);
}

/** @param {Stay} stay */
function placeOf({ absent, place }) {
  return absent ? `not ${place}` : place;
}

/**
 * Gives each stay the first row in which its label fits, or else its bar. One for which there is
 * no room is left out.
 * @param {Stay[]} stays
 * @param {number} pixels
 * @param {number} maxRows
 */
function packed(stays, pixels, maxRows) {
  /** @type {(Bar | undefined)[]} */
  const lasts = Array.from({ length: maxRows });
  return stays.flatMap((stay) => {
    const { first = 0, last = 0 } = stay.known ?? {};
    const days = { first: Math.max(first, scale.start), last: Math.min(last, scale.end - 1) };
    const left = shareOf(days.first) * pixels;
    const right = Math.max(shareOf(days.last + 1) * pixels, left + MIN_PIXELS);
    const isFree = (/** @type {Bar | undefined} */ bar) => !bar || bar.right <= left + 0.5;
    const roomy = lasts.findIndex((bar) => isFree(bar) && (!bar || bar.left + bar.label <= left));
    const free = lasts.flatMap((bar, n) => (isFree(bar) ? n : []));
    // A label that has to give way is the one that loses least.
    const row =
      roomy >= 0 ? roomy : free.sort((a, b) => (lasts[a]?.left ?? 0) - (lasts[b]?.left ?? 0))[0];
    if (row === undefined) return [];
    const before = lasts[row];
    if (before) before.room = left - before.left - 2;
    const label = 6 + placeOf(stay).length * PIXELS_PER_LETTER;
    lasts[row] = { stay, days, row, left, right, label, room: pixels - left };
    return lasts[row];
  });
}

/** @param {Bar} bar */
function drawBar({ stay, days, row, label, room }) {
  const title = `${nameOf(stay.person)}: ${placeOf(stay)}, ${sayStay(stay)}`;
  const attributes = {
    class: `span ${stay.absent ? "absent" : ""} ${model.conflicts.has(stay.id) ? "disputed" : ""}`,
    style: `${placing(days)}--row:${row}`,
    "data-id": stay.id,
    "aria-current": stay.id === state.item ? "true" : undefined,
    "aria-label": title,
    title,
  };
  const node = el(
    "span",
    attributes,
    room >= Math.min(label - 8, MIN_LABEL) &&
      el("span", { class: "label", style: `max-width:${room}px` }, placeOf(stay)),
    el("span", "band", surePart(stay, days)),
  );
  return pressable(node, () => choose(stay.id, stay.sources[0]));
}

/** @param {string} person @param {Stay[]} stays @param {number} pixels @param {number} maxRows */
function lane(person, stays, pixels, maxRows) {
  const name = uniqueNameOf(person);
  // Vague stays get the rows that are left over.
  const firm = packed(stays.filter(isSharp), pixels, maxRows);
  const nRows = new Set(firm.map(({ row }) => row)).size;
  const vague = packed(
    stays.filter((stay) => !isSharp(stay)),
    pixels,
    maxRows - nRows,
  );
  const bars = [...firm, ...vague.map((bar) => ({ ...bar, row: bar.row + nRows }))];
  const nHidden = stays.length - bars.length;
  return el(
    "div",
    {
      class: "lane",
      "data-row": "",
      style: `${colourOf(person)}--rows:${new Set(bars.map(({ row }) => row)).size}`,
    },
    el(
      "div",
      "who",
      link(name, () => update({ person: name }), { class: "name", title: name }),
      nHidden > 0 &&
        link(`${nHidden} more`, () => update({ view: "whereabouts", person: name }), "outside"),
    ),
    el("div", "track", ...bars.map(drawBar)),
  );
}

/** @param {HTMLElement} pane @param {Stay[]} stays @param {number} pixels The width of a track. @param {number} maxRows */
export function drawLanes(pane, stays, pixels, maxRows) {
  const visible = { first: Math.floor(scale.start), last: Math.ceil(scale.end) - 1 };
  const shown = stays.filter(
    ({ known, review }) => known && overlaps(known, visible) && review !== "rejected",
  );
  // A lane that stands alone may be deeper.
  const people = staysByPerson(shown);
  clearPane(pane);
  pane.hidden = !shown.length;
  const draw = (/** @type {[string, Stay[]]} */ [person, own]) =>
    lane(person, own, pixels, people.length > 1 ? maxRows : maxRows ** 2);
  appendList(pane, people, draw, { height: 50, size: 2 });
}
