// The collection as the reader has corrected it, in the chronology's order.
/** @import { Days, Entry, Model, Place, PlainEntry, PlainStay, Stay } from "./types.ts" */
import { applyEdit } from "./corrections.js";
import { data } from "./data.js";
import { boundsOf, dayOf, daysOf, partsOf, precisionOf } from "./dates.js";
import { edits } from "./edits.js";
import { grouped, indexed, remembered } from "./groups.js";

const UNDATED = 1e8;
const places = indexed(data.places);

/** The place, and each place that holds it. @param {string | undefined} id */
export function lineageOf(id) {
  /** @type {Place[]} */
  const lineage = [];
  let place = places.get(id ?? "");
  for (; place && !lineage.includes(place); place = places.get(place.within ?? "")) {
    lineage.push(place);
  }
  return lineage;
}

const mapped = new Map(
  data.places.map(({ id }) => {
    const lineage = lineageOf(id);
    const point = lineage.find(({ geo }) => geo)?.geo;
    // A hotel that has only its town's point is drawn as the town.
    return [
      id,
      lineage.findLast(({ geo }) => geo && geo.lat === point?.lat && geo.lon === point.lon),
    ];
  }),
);

/** The place that stands for this one on the map. @param {string | undefined} id */
export function mappedPlace(id) {
  return mapped.get(id ?? "");
}

/** @param {string | undefined} inner @param {string | undefined} outer */
export function liesIn(inner, outer) {
  return lineageOf(inner).some((place) => place.id === outer);
}

/** A wide date goes at the end of the month or year in which it starts. @param {PlainEntry} plain */
function placed(plain) {
  const days = daysOf(plain.when);
  const [start, end] = boundsOf(days);
  /** @type {Entry} */
  const entry = {
    ...plain,
    days,
    ends: daysOf(plain.until),
    known: undefined,
    position: UNDATED,
    unit: "year",
  };
  if (start !== undefined) {
    const width = end === undefined ? [365, 31, 1][precisionOf(days) - 1] : end - start + 1;
    const { year, month } = partsOf(start);
    entry.unit = width <= 14 ? "day" : width <= 92 ? "month" : "year";
    const ends = { day: start, month: dayOf(year, month + 1) - 0.5, year: dayOf(year + 1) - 0.25 };
    entry.position = ends[entry.unit];
    entry.known = { first: start, last: end ?? start };
  }

  return entry;
}

const placedOnce = remembered(placed);

/** @param {Days} days */
function widthOf({ first, last }) {
  return first === -Infinity ? UNDATED : Math.min(last - first, UNDATED + 1);
}

/** @param {Entry} a @param {Entry} b */
function byDate(a, b) {
  const [x, y] = [a.when.clock ?? a.turn ?? "", b.when.clock ?? b.turn ?? ""];
  if (a.position === UNDATED || a.position !== b.position) return a.position - b.position;
  const byDays = widthOf(a.days) - widthOf(b.days) || a.days.first - b.days.first || 0;
  return byDays || Number(x > y) - Number(x < y);
}

/** @param {PlainStay} plain @returns {Stay} */
function spanned(plain) {
  const [came, left] = [daysOf(plain.arrival), daysOf(plain.departure)];
  const bounds = [...boundsOf(came), ...boundsOf(left)];
  const known = bounds.length
    ? { first: Math.min(...bounds), last: Math.max(...bounds) }
    : undefined;
  return { ...plain, known, reach: { first: came.first, last: left.last } };
}

/** Whether being at the other place means having left this one. @param {Stay} stay @param {Stay} other */
function excludes(stay, other) {
  if (other.absent || other.review === "rejected") return false;
  if (liesIn(other.place_id, stay.place_id) || liesIn(stay.place_id, other.place_id)) return false;
  return Boolean(mappedPlace(other.place_id) || !mappedPlace(stay.place_id));
}

/** A stay with an open end runs no further than the person's next stay elsewhere. @param {Stay[]} stays */
function closeOpenEnds(stays) {
  for (const [n, stay] of stays.entries()) {
    for (const [end, step] of /** @type {const} */ ([
      ["first", -1],
      ["last", 1],
    ])) {
      if (!stay.known || Number.isFinite(stay.reach[end])) continue;
      let at = n + step;
      while (stays[at] && !excludes(stay, stays[at])) at += step;
      const next = stays[at]?.known;
      if (next && step > 0) stay.reach.last = Math.max(stay.known.last, next.first);
      if (next && step < 0) stay.reach.first = Math.min(stay.known.first, next.last);
    }
  }
}

/** @param {Stay} stay */
function startOf({ known }) {
  return known?.first ?? UNDATED;
}

/** @returns {Model} */
function build() {
  const records = {
    entries: indexed(data.entries),
    stays: indexed(data.stays),
    people: indexed(data.people),
    merged: new Map(),
  };
  const changes = edits.list.flatMap((edit) => applyEdit(records, edit));
  const entries = [...records.entries.values()].map(placedOnce);
  const stays = [...records.stays.values()].map(spanned).sort((a, b) => startOf(a) - startOf(b));
  for (const own of grouped(stays, (stay) => [stay.known && stay.person]).values())
    closeOpenEnds(own);
  const conflicts = data.conflicts.flatMap((conflict) =>
    [...conflict.entries, ...conflict.stays].map((id) => /** @type {const} */ ([id, conflict])),
  );
  return {
    ...records,
    entries: indexed(entries.sort(byDate)),
    stays: indexed(stays),
    conflicts: new Map(conflicts),
    places,
    changes,
  };
}

export const model = build();

export function rebuildModel() {
  Object.assign(model, build());
}

/** Follows merges to the id that stands for this one now. @param {string} id @returns {string} */
export function currentId(id) {
  const next = model.merged.get(id);
  return next ? currentId(next) : id;
}

/** @param {string | undefined} id */
export function nameOf(id = "") {
  return (model.people.get(currentId(id)) ?? places.get(id))?.names[0] ?? "";
}

/** With a hint, if another has the same. The filters go by this one. @param {string} id */
export function uniqueNameOf(id) {
  return model.people.get(id)?.name ?? "";
}
