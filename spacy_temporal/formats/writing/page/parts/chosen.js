// What is chosen, above its source: every passage that tells of it, and the buttons to review it.
/** @import { Edit, Entry, Named, Passage, Shown, Stay, When } from "../core/types.ts" */
import { addEdit, choose, chosenPassage, session, undoEdit } from "../core/actions.js";
import { data } from "../core/data.js";
import { readWhen, sayStay, sayWhen, writeWhen } from "../core/dates.js";
import { button, byId, el, fill, joined, link } from "../core/dom.js";
import { edits } from "../core/edits.js";
import { rowsOf } from "../core/filtering.js";
import { focusIn } from "../core/keys.js";
import { mappedPlace, model, nameOf } from "../core/model.js";
import { state, update } from "../core/state.js";
import { citation, tagsOf } from "./labels.js";

const MAX_LISTED = 60;
const pane = byId("chosen");

/** @param {Entry | Stay} item */
function summaryOf(item) {
  if ("text" in item) return [sayWhen(item.when) || "Undated", item.text];
  return [sayStay(item), `${nameOf(item.person)} ${item.absent ? "not at" : "at"} ${item.place}`];
}

/** @param {string} lead @param {Passage[]} passages */
function passageLinks(lead, passages) {
  const at = chosenPassage();
  const links = passages.slice(0, MAX_LISTED).map((one, n) => {
    const label = n && citation(one) === citation(passages[n - 1]) ? "again" : citation(one);
    const isShown = one.document === at.document && one.start === at.start;
    return link(label, () => choose(state.item, one), {
      class: "chip",
      "aria-pressed": isShown,
    });
  });
  const more = passages.length > MAX_LISTED && `and ${passages.length - MAX_LISTED} more`;
  return (
    links.length > 0 && el("p", "facts passages", `${lead} `, ...joined([...links, more], " "))
  );
}

/** @param {Entry | Stay} item @param {HTMLElement} actions */
function askDates(item, actions) {
  /** @type {Record<string, When>} */
  const ends =
    "text" in item ? { date: item.when } : { arrival: item.arrival, departure: item.departure };
  const inputs = Object.entries(ends).map(([name, when]) =>
    el("input", { name, value: writeWhen(when), autocomplete: "off" }),
  );
  const hint = el(
    "p",
    { class: "facts", role: "status" },
    "Such as 4 March 1893 14:20, 1893-03 or 1914..1918. Empty means unknown.",
  );
  function apply() {
    const read = inputs.map((input) => readWhen(input.value));
    for (const [n, input] of inputs.entries()) input.setAttribute("aria-invalid", String(!read[n]));
    const [came, left] = read;
    const isBackwards = came?.earliest && left?.latest && came.earliest > left.latest;
    if (read.includes(undefined) || isBackwards) {
      hint.className = "problem";
      hint.textContent = isBackwards
        ? "The stay ends before it starts."
        : "That is no date. Write such as 4 March 1893 14:20, 1893-03 or 1914..1918.";
      return;
    }
    const changed = inputs.filter(
      (input) => input.value !== input.defaultValue || inputs.length === 1,
    );
    const dates = Object.fromEntries(
      changed.map(({ name, value }) => [name, writeWhen(readWhen(value) ?? {})]),
    );
    if (changed.length) addEdit({ action: "redate", id: item.id, dates });
    else update({}, false);
  }
  // No form: a notebook's frame would not let it be sent.
  for (const input of inputs) {
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      apply();
    });
  }
  const fields = inputs.map((input) =>
    el("label", "field", input.name[0].toUpperCase() + input.name.slice(1), input),
  );
  fill(
    actions,
    ...fields,
    button("Set", apply, "primary"),
    button("Cancel", () => update({}, false)),
    hint,
  );
  inputs[0].select();
}

/** @param {string} id */
function mergeButton(id) {
  return button("Merge with…", () => {
    Object.assign(session, { merging: id, isSourceOpen: false });
    update({ view: model.people.has(id) ? "people" : "chronology" }, false);
    focusIn(byId("view"));
  });
}

/** @param {Entry | Stay} item */
function drawRow(item) {
  const { id, review } = item;
  const [date, text] = summaryOf(item);
  /** @param {string} label @param {Edit["action"]} action @param {string} result */
  function verdict(label, action, result) {
    const own = edits.list.findLast((edit) => edit.id === id && edit.action === action);
    const isOn = review === result;
    const press = () => (isOn ? own && undoEdit(own) : addEdit({ action, id }));
    return button(label, press, { "aria-pressed": isOn });
  }
  const actions = el(
    "div",
    "actions",
    verdict("Confirm", "confirm", "confirmed"),
    verdict("Reject", "reject", "rejected"),
  );
  actions.append(
    button("Redate", () => askDates(item, actions)),
    "text" in item ? mergeButton(id) : "",
  );
  const cited = [
    passageLinks("Told in", item.sources),
    passageLinks("Copied in", item.copies ?? []),
  ];
  fill(pane, el("p", "date", date), el("h2", "", text, ...tagsOf(item)), ...cited, actions);
}

/** @param {Named} one @param {Shown} shown */
function drawNamed(one, shown) {
  const isPerson = model.people.has(one.id);
  const inner = isPerson
    ? []
    : data.places.filter(({ id }) => id === one.id || mappedPlace(id) === one);
  const rows = [...new Set(inner.flatMap(({ id }) => rowsOf(id, shown)))].sort(
    (a, b) => Number("text" in a) - Number("text" in b),
  );
  const listed = rows.slice(0, MAX_LISTED).map((item) => {
    const [date, text] = summaryOf(item);
    return el(
      "li",
      "",
      link(text, () => choose(one.id, item.sources[0])),
      el("span", "facts", ` ${date}`),
    );
  });
  fill(
    pane,
    el("p", "date", isPerson ? "Person" : "Place"),
    el("h2", "", one.name),
    listed.length > 0 &&
      el(
        "ul",
        "",
        ...listed,
        rows.length > MAX_LISTED && el("li", "", `and ${rows.length - MAX_LISTED} more`),
      ),
    passageLinks("Named in", one.mentions),
    isPerson && el("div", "actions", mergeButton(one.id)),
  );
}

/** @param {Shown} shown */
export function drawChosen(shown) {
  const item = model.entries.get(state.item) ?? model.stays.get(state.item);
  const named = model.people.get(state.item) ?? model.places.get(state.item);
  pane.hidden = !item && !named;
  if (item) drawRow(item);
  else if (named) drawNamed(named, shown);
}
