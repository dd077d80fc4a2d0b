// What the reader has chosen. It lives in the address, so Back, reload and a shared link work.
import { data, isFramed } from "./data.js";

export const NO_FILTERS = {
  words: "",
  person: "",
  place: "",
  document: "",
  from: "",
  to: "",
  status: "",
  detail: data.detail,
};
const DEFAULTS = { view: "chronology", ...NO_FILTERS, item: "", at: "" };

/** @typedef {typeof DEFAULTS} State */
/** @typedef {keyof typeof NO_FILTERS} Filter */

export const FILTERS = /** @type {Filter[]} */ (Object.keys(NO_FILTERS));
const KEYS = /** @type {(keyof State)[]} */ (Object.keys(DEFAULTS));

export const state = { ...DEFAULTS };
const changes = new EventTarget();

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const key of KEYS) state[key] = given.get(key) ?? DEFAULTS[key];
  if (!data.details.includes(state.detail)) state.detail = data.detail;
}

/** @param {Partial<State>} next @param {boolean} isStep Whether Back should undo it alone. */
export function update(next = {}, isStep = true) {
  Object.assign(state, next);
  const chosen = KEYS.filter((key) => state[key] !== DEFAULTS[key]).map((key) => [key, state[key]]);
  const hash = String(new URLSearchParams(chosen));
  if (!isFramed && hash !== location.hash.slice(1)) {
    history[isStep ? "pushState" : "replaceState"](null, "", `#${hash}`);
  }
  changes.dispatchEvent(new Event("change"));
}

/** @param {() => void} listener */
export function onUpdate(listener) {
  changes.addEventListener("change", listener);
}

export function isFiltered() {
  return FILTERS.some((key) => state[key] !== NO_FILTERS[key]);
}

readAddress();
addEventListener("popstate", () => {
  readAddress();
  update({}, false);
});
