// The stretch of days that the axis shows, and its ticks.
/** @import { Days, Shown } from "../core/types.ts" */
import { dayOf, MONTHS, partsOf } from "../core/dates.js";
import { clamp } from "../core/groups.js";

const MIN_DAYS = 3;
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000];
const [FIRST_DAY, LAST_DAY] = [dayOf(1), dayOf(9999, 11, 31)];

/** From the start of one day to the start of another, either of which may be a fraction. */
export const scale = { start: 0, end: 1 };

/** @param {number} start @param {number} end */
export function setScale(start, end) {
  const width = clamp(end - start, MIN_DAYS, LAST_DAY - FIRST_DAY);
  scale.start = clamp((start + end - width) / 2, FIRST_DAY, LAST_DAY - width);
  scale.end = scale.start + width;
}

/** @param {number} factor Below 1 to zoom in. @param {number} about The share of the width that stays put. */
export function zoomScale(factor, about = 0.5) {
  const width = Math.max(MIN_DAYS, (scale.end - scale.start) * factor);
  setScale(dayAt(about) - width * about, dayAt(about) + width * (1 - about));
}

/** @param {Days} days */
export function fitScale({ first, last }) {
  const margin = (last + 1 - first) * 0.04;
  setScale(first - margin, last + 1 + margin);
}

/** @param {number} share */
export function dayAt(share) {
  return scale.start + share * (scale.end - scale.start);
}

/** @param {number} day */
export function shareOf(day) {
  return (day - scale.start) / (scale.end - scale.start);
}

/** The style that lays something over these days. @param {Days} days */
export function placing({ first, last }) {
  const [left, right] = [first, last + 1].map((day) => 100 * clamp(shareOf(day), 0, 1));
  return `left:${left.toFixed(3)}%;width:${(right - left).toFixed(3)}%;`;
}

/**
 * The days in which most of it falls, so that one mention of 1492 does not squeeze a diary.
 * @param {Shown["anyDate"]} rows
 * @param {boolean} isWhole
 * @returns {Days | undefined}
 */
export function extentOf({ entries, stays }, isWhole = false) {
  const bounds = [];
  for (const { known } of [...entries, ...stays]) if (known) bounds.push(known.first, known.last);
  const days = new Int32Array(bounds).sort();
  if (!days.length) return undefined;
  const [low, high] = [0.15, 0.85].map((share) => days[Math.round(share * (days.length - 1))]);
  const reach = isWhole ? Infinity : Math.max(14, 1.5 * (high - low));
  return {
    first: days.find((day) => day >= low - reach) ?? low,
    last: days.findLast((day) => day <= high + reach) ?? high,
  };
}

/** The first days of at most about so many round periods, with their labels. @param {number} most */
export function ticksOf(most) {
  const wanted = (scale.end - scale.start) / most;
  const from = partsOf(Math.floor(scale.start));
  const days = [1, 2, 3, 5, 10, 15].find((step) => step >= wanted);
  const months = days ? 1 : (MONTH_STEPS.find((step) => step * 30.4 >= wanted) ?? 24_000);
  const starts = [];
  let month = Math.floor((from.year * 12 + from.month) / months) * months;
  for (; dayOf(0, month) < scale.end; month += months) {
    const [first, next] = [dayOf(0, month), dayOf(0, month + 1)];
    if (!days) starts.push(first);
    else for (let day = first; next - day > 0.75 * days; day += days) starts.push(day);
  }
  return starts
    .filter((start) => start >= scale.start && start < scale.end)
    .map((start, n, all) => {
      const { year, month, day } = partsOf(start);
      const isNewYear = !n || partsOf(all[n - 1]).year !== year;
      const parts = [days && day, months < 12 && MONTHS[month].slice(0, 3), isNewYear && year];
      return { start, label: parts.filter(Boolean).join(" ") };
    });
}
