/** @import { Days, PlainStay, When } from "./types.ts" */

const DAY = 86_400_000;
export const MONTHS =
  "January February March April May June July August September October November December".split(
    " ",
  );

/** @param {number} year @param {number} month From 0. It may run past the year. */
export function dayOf(year, month = 0, day = 1) {
  return new Date(0).setUTCFullYear(year, month, day) / DAY;
}

/** @param {number} day */
export function partsOf(day) {
  const date = new Date(day * DAY);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth(), day: date.getUTCDate() };
}

/** @param {number} day */
export function isoOf(day) {
  return new Date(day * DAY).toISOString().slice(0, 10);
}

/** @param {When} when @returns {Days} */
export function daysOf({ earliest, latest }) {
  return {
    first: earliest ? Date.parse(earliest) / DAY : -Infinity,
    last: latest ? Date.parse(latest) / DAY : Infinity,
  };
}

/** @param {Days} days */
export function boundsOf({ first, last }) {
  return [first, last].filter(Number.isFinite);
}

/** @param {Days} a @param {Days} b */
export function overlaps(a, b) {
  return a.first <= b.last && b.first <= a.last;
}

/** @param {Days} outer @param {Days} inner */
export function holds(outer, inner) {
  return outer.first <= inner.first && inner.last <= outer.last;
}

/**
 * Reads 1893, 1893-03, 1893-03-04, March 1893, 4 March 1893 or March 4, 1893.
 * @param {string} text
 * @returns {Days | undefined}
 */
export function readPeriod(text) {
  const plain = text.trim().toLowerCase();
  const digits = /^(?<y>\d{3,4})(?:[-/.](?<m>\d\d?)(?:[-/.](?<d>\d\d?))?)?$/;
  const dayFirst = /^(?:(?<d>\d\d?)(?:st|nd|rd|th)? +)?(?<name>[a-z]{3,})[., ]+(?<y>\d{3,4})$/;
  const monthFirst = /^(?<name>[a-z]{3,})[. ]+(?<d>\d\d?)(?:st|nd|rd|th)?[, ]+(?<y>\d{3,4})$/;
  const found = (digits.exec(plain) ?? dayFirst.exec(plain) ?? monthFirst.exec(plain))?.groups;
  const year = Number(found?.y);
  if (!found || !year) return undefined;
  if (!found.m && !found.name) return { first: dayOf(year), last: dayOf(year + 1) - 1 };
  const month = found.m
    ? Number(found.m) - 1
    : MONTHS.findIndex((name) => name.toLowerCase().startsWith(found.name));
  const first = dayOf(year, month, Number(found.d ?? 1));
  if (partsOf(first).month !== month) return undefined;
  return { first, last: found.d ? first : dayOf(year, month + 1) - 1 };
}

/**
 * Reads a period, a day with a clock time, or a range such as 1914..1918, which may be open.
 * @param {string} text
 * @returns {When | undefined}
 */
export function readWhen(text) {
  const [, days, hour, minute] =
    /^(.*?)(?:,? +([01]?\d|2[0-3]):([0-5]\d))?$/s.exec(text.trim()) ?? [];
  const ends = days.split(/\.\.| to |–/).map((end) => end.trim());
  const periods = ends.map(readPeriod);
  if (ends.length > 2 || ends.some((end, n) => end && !periods[n])) return undefined;
  const [from, to] = [periods[0], periods.at(-1)];
  if (from && to && from.first > to.last) return undefined;
  if (!from && !to) return {};
  const clock = from && hour ? `${hour.padStart(2, "0")}:${minute}` : undefined;
  return {
    earliest: from && isoOf(from.first),
    latest: to && isoOf(to.last),
    basis: "stated",
    clock,
  };
}

/** How many of year, month and day it takes to say these days. @param {Days} days */
export function precisionOf({ first, last }) {
  const starts = [first, last + 1].filter(Number.isFinite).map(partsOf);
  return starts.some((start) => start.day > 1) ? 3 : starts.some((start) => start.month) ? 2 : 1;
}

/** As the corrections file writes it. @param {When} when */
export function writeWhen(when) {
  const width = 1 + 3 * precisionOf(daysOf(when));
  const [first, last] = [when.earliest, when.latest].map((day) => day?.slice(0, width) ?? "");
  const start = first && when.clock ? `${first} ${when.clock}` : first;
  return first === last ? start : `${start}..${last}`;
}

/** Such as 14 March 2023, 3–5 May 1899, 1914–1918 or by 1871. @param {Days} days */
export function sayDays(days) {
  const [from, to] = boundsOf(days)
    .map(partsOf)
    .map(({ year, month, day }) => [day, MONTHS[month], year].slice(-precisionOf(days)));
  if (!from) return "";
  if (!to) return days.last === Infinity ? `${from.join(" ")} or later` : `by ${from.join(" ")}`;
  const own = from.slice(0, from.findLastIndex((part, n) => part !== to[n]) + 1);
  return own.length
    ? `${own.join(" ")}${own.length > 1 ? " – " : "–"}${to.join(" ")}`
    : to.join(" ");
}

/** @param {When} when */
export function sayClock({ clock, zone }) {
  return clock && zone ? `${clock} UTC${zone === "+00:00" ? "" : zone}` : (clock ?? "");
}

/** @param {When} when */
export function sayWhen(when) {
  return [sayDays(daysOf(when)), sayClock(when)].filter(Boolean).join(", ");
}

/** An end, if it tells more than that nothing ends before it starts. @param {When} when @param {When} until */
export function sayUntil(when, until) {
  const isLater = daysOf(until).first > Math.max(...boundsOf(daysOf(when)));
  const isStated = until.basis === "stated" && until.latest && sayWhen(until) !== sayWhen(when);
  return isLater || isStated ? sayWhen(until) : "";
}

/** @param {PlainStay} stay */
export function sayStay({ arrival, departure, absent }) {
  const [came, left] = [sayWhen(arrival), sayWhen(departure)];
  if (came === left) return came || "undated";
  const [start, end] = [daysOf(arrival), daysOf(departure)];
  if (arrival.latest && departure.earliest && !arrival.earliest && !departure.latest) {
    const [first, last] = [start.last, end.first];
    if (first <= last) return `${first < last ? "at least " : ""}${sayDays({ first, last })}`;
    return sayDays({ first: last, last: first });
  }
  // "Arrived on the 3rd; left on the 3rd or later" says one thing twice.
  const saysArrival = came && (arrival.earliest || start.last < end.last);
  const saysDeparture = left && (departure.latest || end.first > start.first);
  const [from, until] = absent ? ["began", "ended"] : ["arrived", "left"];
  const parts = [saysArrival && `${from} ${came}`, saysDeparture && `${until} ${left}`];
  return parts.filter(Boolean).join("; ");
}
