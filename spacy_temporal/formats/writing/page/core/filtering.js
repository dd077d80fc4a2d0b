/** @import { Days, Entry, Named, Shown, Stay } from "./types.ts" */

import { data } from "./data.js";
import { boundsOf, daysOf, holds, overlaps, readPeriod } from "./dates.js";
import { grouped, remembered } from "./groups.js";
import { currentId, lineageOf, model } from "./model.js";
import { named, searchPatterns, searchText } from "./searching.js";
import { FILTERS, state } from "./state.js";

/** @type {Record<string, (item: Entry | Stay) => boolean>} */
const STATUS_TESTS = {
  claim: (item) => Boolean(item.said_by),
  stated: (item) =>
    ("when" in item ? [item.when] : [item.arrival, item.departure]).some(
      (when) => when.basis === "stated",
    ),
  conflict: (item) => model.conflicts.has(item.id),
  unreviewed: (item) => !item.review,
  confirmed: (item) => item.review === "confirmed",
};

/** @param {Entry | Stay} item */
function hasStatus(item) {
  if (Object.hasOwn(STATUS_TESTS, state.status)) return STATUS_TESTS[state.status](item);
  const status = "text" in item ? item.status : item.absent ? "negated" : "happened";
  return (status ?? "happened") === state.status;
}

/** @returns {Days | undefined} */
function chosenRange() {
  const [from, to] = [readPeriod(state.from), readPeriod(state.to)];
  const range = { first: from?.first ?? -Infinity, last: to?.last ?? Infinity };
  return (from || to) && range.first <= range.last ? range : undefined;
}

/** Whether what starts and ends in these windows must touch the range. @param {Days} range @param {Days} start @param {Days} end */
function mustTouch(range, start, end) {
  const isInside = [start, end].some((days) => boundsOf(days).length && holds(range, days));
  return (
    isInside ||
    (Number.isFinite(start.last + end.first) &&
      start.last <= range.last &&
      end.first >= range.first)
  );
}

/** @param {Stay} stay @param {Days} range */
export function isSurelyIn(stay, range) {
  return mustTouch(range, daysOf(stay.arrival), daysOf(stay.departure));
}

/** @param {Named[]} some */
function idsOf(some) {
  return new Set(some.map((each) => each.id));
}

/** The places of this name, and all that lie in them. @param {string} typed */
function placesIn(typed) {
  const ids = idsOf(named(typed, data.places));
  return idsOf(data.places.filter((place) => lineageOf(place.id).some(({ id }) => ids.has(id))));
}

/** @returns {Shown} */
export function applyFilters() {
  const people = state.person.trim()
    ? idsOf(named(state.person, model.people.values()))
    : undefined;
  // What "we" did, each of us did. A group's stays are among its members' own already.
  const parties =
    people &&
    idsOf(
      [...model.people.values()].filter(
        ({ id, members }) =>
          people.has(id) || members.some((member) => people.has(currentId(member))),
      ),
    );
  const places = state.place.trim() ? placesIn(state.place) : undefined;
  const document = data.documents.findIndex((each) => each.id === state.document);
  const patterns = searchPatterns(state.words);
  const level = data.details.indexOf(state.detail);
  const range = chosenRange();

  /** @param {Entry | Stay} item */
  const passes = (item) =>
    (!state.document || item.sources.some((source) => source.document === document)) &&
    (!state.status || hasStatus(item)) &&
    patterns.every((pattern) => pattern.test(searchText(item)));
  /** @param {Entry} entry */
  const entryPasses = (entry) =>
    (!parties || parties.has(entry.said_by ?? "") || entry.people.some((id) => parties.has(id))) &&
    (!places || entry.places.some((id) => places.has(id))) &&
    passes(entry);
  /** @param {Stay} stay */
  const stayPasses = (stay) =>
    (!people || people.has(stay.person)) &&
    (!places || places.has(stay.place_id ?? "")) &&
    passes(stay);
  /** @param {Entry} entry */
  const isInside = ({ days, ends }) => !range || mustTouch(range, days, ends);
  /** @param {Entry} entry */
  const mayBeInside = ({ days, ends }) => {
    const last = Math.max(days.last, ...boundsOf(ends));
    return !range || (boundsOf(days).length > 0 && overlaps(range, { first: days.first, last }));
  };

  const matching = [...model.entries.values()].filter(entryPasses);
  const anyDate = {
    entries: matching.filter((one) => one.level <= level),
    stays: [...model.stays.values()].filter(stayPasses),
  };
  const stays = anyDate.stays.filter((one) => !range || (one.known && overlaps(range, one.reach)));
  const stayIds = new Set(stays.map((stay) => stay.id));
  // A conflict is listed at any detail.
  const conflicts = data.conflicts.filter((conflict) => {
    const entries = conflict.entries.flatMap((id) => model.entries.get(currentId(id)) ?? []);
    if (entries.some((entry) => entryPasses(entry) && mayBeInside(entry))) return true;
    return (
      conflict.stays.some((id) => stayIds.has(id)) || !(entries.length + conflict.stays.length)
    );
  });
  const entries = anyDate.entries.filter(isInside);
  const possible = anyDate.entries.filter((entry) => !isInside(entry) && mayBeInside(entry));
  const nFiner = matching.filter((one) => one.level > level && isInside(one)).length;
  return { range, nFiner, entries, possible, stays, conflicts, anyDate, people, places };
}

const appearances = remembered((/** @type {Shown} */ { entries, possible, stays }) =>
  grouped([...entries, ...possible, ...stays], (item) => {
    if (!("text" in item)) return [item.person, item.place_id];
    const ids = [...item.people, item.said_by, ...item.places];
    for (const id of item.people) ids.push(...(model.people.get(id)?.members ?? []).map(currentId));
    return ids;
  }),
);

/** What is shown of a person or a place. @param {string} id @param {Shown} shown */
export function rowsOf(id, shown) {
  return appearances(shown).get(id) ?? [];
}

/** Until a filter is set, a name that has no entry and no stay is listed too. @param {string} id @param {Shown} shown */
export function isListed(id, shown) {
  const isNarrowed = FILTERS.some((key) => key !== "detail" && state[key]);
  const chosen = model.people.has(id) ? shown.people : shown.places;
  return !isNarrowed || (chosen ? chosen.has(id) : rowsOf(id, shown).length > 0);
}
