// The title, and a tab for each view.
/** @import { Shown, View } from "../core/types.ts" */
import { data } from "../core/data.js";
import { button, byId, counted, el, fill, joined } from "../core/dom.js";
import { edits } from "../core/edits.js";
import { model } from "../core/model.js";
import { state, update } from "../core/state.js";

/** @type {{view: string, label: string, tab: HTMLElement}[]} */
const tabs = [];

/** @param {Shown} shown */
export function drawTabs(shown) {
  /** @type {Record<string, number>} */
  const counts = { conflicts: shown.conflicts.length, review: model.changes.length };
  for (const { view, label, tab } of tabs) {
    const look = view === "conflicts" || !edits.isSaved ? "badge urgent" : "badge";
    fill(tab, ...joined([label, counts[view] > 0 && el("span", look, String(counts[view]))], " "));
    if (view === state.view) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
}

/** @param {Map<string, View>} views */
export function setUpHeader(views) {
  const stated = [...model.entries.values()]
    .filter(({ when, level }) => when.basis === "stated" && level < data.details.length - 1)
    .flatMap(({ when }) => when.earliest?.slice(0, 4) ?? []);
  const years = stated.length > 0 && [...new Set([stated[0], stated.at(-1)])].join("–");
  document.title = byId("title").textContent = data.title;
  fill(byId("summary"), ...joined([counted(data.documents.length, "document"), years], " · "));
  for (const [view, { label }] of views)
    tabs.push({ view, label, tab: button(label, () => update({ view })) });
  fill(byId("views"), ...tabs.map(({ tab }) => tab));
}
