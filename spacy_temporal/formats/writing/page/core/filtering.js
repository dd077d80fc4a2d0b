/** @import { Days, Entry, Named, Shown, Stay } from "./types.ts" */
import { quotation } from "./corrections.js";
import { data } from "./data.js";
import { boundsOf, daysOf, holds, overlaps, readPeriod } from "./dates.js";
import { grouped } from "./groups.js";
import { currentId, lineageOf, model, nameOf } from "./model.js";
import { FILTERS, state } from "./state.js";

/** @type {Record<string, string>} Letters that have no plain form in Unicode. */
const PLAIN = {
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  æ: "ae",
  œ: "oe",
  ß: "ss",
  ı: "i",
  "’": "'",
};

/** Without case or accents. @param {string} text */
function folded(text) {
  const lower = text.toLowerCase();
  if (!/[^ -~\s]/.test(lower)) return lower;
  return lower
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[øłđðþæœßı’]/g, (letter) => PLAIN[letter]);
}

/** @param {string} text */
function wordsOf(text) {
  return folded(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * Finds whom or what a typed name means. A whole name wins over a word of one, and a word over
 * the start of a word, so "Ann" is not Anna while there is an Ann, and is never Joanna.
 * @template {Named} T
 * @param {string} typed
 * @param {Iterable<T>} among
 */
export function named(typed, among) {
  const all = [...among];
  const exact = all.filter((each) => each.name === typed.trim());
  const wanted = wordsOf(typed);
  if (exact.length || !wanted.length) return exact;
  const forms = all.map((each) => [each.name, ...each.names].map(wordsOf));
  /** @type {((words: string[]) => boolean)[]} */
  const tests = [
    (words) => words.join(" ") === wanted.join(" "),
    (words) => wanted.every((word) => words.includes(word)),
    (words) => wanted.every((word) => words.some((each) => each.startsWith(word))),
  ];
  const found = tests.map((test) => all.filter((_, n) => forms[n].some(test)));
  return found.find((some) => some.length) ?? [];
}

/** @type {WeakMap<Entry | Stay, string>} */
const searchTexts = new WeakMap();

/** @param {Entry | Stay} item */
export function searchText(item) {
  let text = searchTexts.get(item);
  if (text === undefined) {
    const own =
      "text" in item
        ? [item.text, ...item.people.map(nameOf), ...item.places.map(nameOf)]
        : [nameOf(item.person), item.place];
    text = folded([...own, nameOf(item.said_by), ...item.sources.map(quotation)].join(" "));
    searchTexts.set(item, text);
  }
  return text;
}

/** Each word, or phrase in quotation marks, must start a word. @param {string} typed */
function searchPatterns(typed) {
  return (folded(typed).match(/["“][^"”]+["”]|[^\s"“”]+/g) ?? []).map((term) => {
    const escaped = term.replace(/["“”]/g, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(`${/^\w/.test(escaped) ? "\\b" : ""}${escaped.replace(/\s+/g, "\\s+")}`);
  });
}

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

/** @type {WeakMap<Shown, Map<string, (Entry | Stay)[]>>} */
const appearances = new WeakMap();

/** What is shown of a person or a place. @param {string} id @param {Shown} shown */
export function rowsOf(id, shown) {
  const found =
    appearances.get(shown) ??
    grouped([...shown.entries, ...shown.possible, ...shown.stays], (item) =>
      "text" in item
        ? [
            ...item.people.flatMap((id) => [id, ...(model.people.get(id)?.members ?? [])]),
            item.said_by,
            ...item.places,
          ]
        : [item.person, item.place_id],
    );
  appearances.set(shown, found);
  return found.get(id) ?? [];
}

/** Until a filter is set, a name that has no entry and no stay is listed too. @param {string} id @param {Shown} shown */
export function isListed(id, shown) {
  const isNarrowed = FILTERS.some((key) => key !== "detail" && state[key]);
  const chosen = model.people.has(id) ? shown.people : shown.places;
  return !isNarrowed || (chosen ? chosen.has(id) : rowsOf(id, shown).length > 0);
}
