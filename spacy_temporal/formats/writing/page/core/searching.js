// What typed words and names match.
/** @import { Entry, Named, Stay } from "./types.ts" */
import { quotation } from "./corrections.js";
import { remembered } from "./groups.js";
import { nameOf } from "./model.js";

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

export const searchText = remembered((/** @type {Entry | Stay} */ item) => {
  const own =
    "text" in item
      ? [item.text, ...item.people.map(nameOf), ...item.places.map(nameOf)]
      : [nameOf(item.person), item.place];
  return folded([...own, nameOf(item.said_by), ...item.sources.map(quotation)].join(" "));
});

/** Each word, or phrase in quotation marks, must start a word. @param {string} typed */
export function searchPatterns(typed) {
  return (folded(typed).match(/["“][^"”]+["”]|[^\s"“”]+/g) ?? []).map((term) => {
    const escaped = term.replace(/["“”]/g, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(`${/^\w/.test(escaped) ? "\\b" : ""}${escaped.replace(/\s+/g, "\\s+")}`);
  });
}
