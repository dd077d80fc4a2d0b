/** @import { Filter } from "../core/state.js" */
import { data } from "../core/data.js";
import { readPeriod } from "../core/dates.js";
import { button, byId, el, fill } from "../core/dom.js";
import { model } from "../core/model.js";
import { FILTERS, isFiltered, NO_FILTERS, state, update } from "../core/state.js";

const MAX_SUGGESTED = 1000;
const STATUSES = {
  "": "Any",
  happened: "Happened",
  negated: "Did not happen",
  scheduled: "Planned",
  hypothetical: "Only supposed",
  claim: "Claims",
  stated: "With a stated date",
  conflict: "In conflict",
  unreviewed: "Not reviewed",
  confirmed: "Confirmed",
};
/** @type {Record<Filter, string>} */
const LABELS = {
  words: "Search",
  person: "Person",
  place: "Place",
  document: "Document",
  from: "From",
  to: "To",
  status: "Status",
  detail: "Detail",
};

/** The field in which the last change was typed. Back undoes a word, not a letter. */
let typing = "";

/** @param {Filter} key @param {string} placeholder */
function input(key, placeholder) {
  const list = key === "person" || key === "place" ? `${key}-names` : undefined;
  const node = el("input", {
    id: key,
    type: "text",
    placeholder,
    list,
    autocomplete: "off",
    spellcheck: "false",
  });
  node.addEventListener("input", () => {
    const isStep = typing !== key;
    update({ [key]: node.value }, isStep);
    typing = key;
  });
  node.addEventListener("blur", () => {
    typing = "";
  });
  return node;
}

/** @param {Filter} key @param {[string, string][]} options */
function select(key, options) {
  const node = el(
    "select",
    { id: key },
    ...options.map(([value, label]) => el("option", { value }, label)),
  );
  node.addEventListener("change", () => update({ [key]: node.value }));
  return node;
}

const fields = {
  words: input("words", "Words, or a “phrase”"),
  person: input("person", "Anyone"),
  place: input("place", "Anywhere"),
  document: select("document", [
    ["", "All"],
    ...data.documents.map(({ id, name }) => /** @type {[string, string]} */ ([id, name])),
  ]),
  from: input("from", "Any date"),
  to: input("to", "Any date"),
  status: select("status", Object.entries(STATUSES)),
  detail: select(
    "detail",
    data.details.map((each) => [each, each[0].toUpperCase() + each.slice(1)]),
  ),
};
const clear = button(
  "Clear",
  () => {
    update(NO_FILTERS);
    fields.words.focus({ preventScroll: true });
  },
  { id: "clear", "aria-label": "Clear filters" },
);
const toggle = button(
  "Filters",
  () => {
    toggle.setAttribute("aria-expanded", String(byId("filters").classList.toggle("open")));
    // The axis is folded away with the filters.
    dispatchEvent(new Event("resize"));
  },
  { id: "more", "aria-expanded": "false" },
);
const names = {
  person: el("datalist", { id: "person-names" }),
  place: el("datalist", { id: "place-names" }),
};

/** @param {"from" | "to"} key */
function isUnread(key) {
  return Boolean(state[key].trim()) && !readPeriod(state[key]);
}

/** Why the dates filter nothing, if they do not. */
export function dateProblem() {
  const [from, to] = [readPeriod(state.from), readPeriod(state.to)];
  if (isUnread("from") || isUnread("to"))
    return "Write a date such as 1893, March 1893, 4 March 1893 or 1893-03-04.";
  return from && to && from.first > to.last ? "The dates end before they start." : "";
}

/** The filters in words, for print. */
export function sayFilters() {
  const set = FILTERS.filter((key) => state[key]);
  /** @param {Filter} key */
  const shown = (key) => fields[key].querySelector("option:checked")?.textContent || state[key];
  return set.map((key) => `${LABELS[key]}: ${shown(key)}`).join(" · ");
}

export function drawFilters() {
  typing = "";
  for (const key of FILTERS) {
    if (fields[key].value !== state[key]) fields[key].value = state[key];
    fields[key].classList.toggle("set", state[key] !== NO_FILTERS[key]);
  }
  for (const key of /** @type {const} */ (["from", "to"]))
    fields[key].setAttribute("aria-invalid", String(isUnread(key)));
  const nSet = FILTERS.filter((key) => key !== "words" && state[key] !== NO_FILTERS[key]).length;
  toggle.textContent = nSet ? `Filters (${nSet})` : "Filters";
  clear.disabled = !isFiltered();
}

export function suggestNames() {
  for (const [list, known] of /** @type {const} */ ([
    [names.person, model.people],
    [names.place, model.places],
  ])) {
    const first = [...known.values()]
      .sort((a, b) => b.mentions.length - a.mentions.length)
      .slice(0, MAX_SUGGESTED);
    fill(list, ...first.map(({ name }) => el("option", { value: name })));
  }
}

export function setUpFilters() {
  const [words, ...rest] = FILTERS.map((key) =>
    el("div", `field ${key}`, el("label", { for: key }, LABELS[key]), fields[key]),
  );
  byId("filters").append(words, toggle, ...rest, clear, names.person, names.place);
}
