// Puts the parts together, and redraws what a change has touched.
/** @import { Drawn, Shown, View } from "./core/types.ts" */
import { narrow, session } from "./core/actions.js";
import { button, byId, el, fill } from "./core/dom.js";
import { edits, loadEdits } from "./core/edits.js";
import { applyFilters } from "./core/filtering.js";
import { focusIn, keepingFocus, makeOneTabStop } from "./core/keys.js";
import { clearPane, drawAll, scrollTo } from "./core/list.js";
import { model, nameOf, rebuildModel } from "./core/model.js";
import { FILTERS, onUpdate, state, update } from "./core/state.js";
import { drawAxis, resizeAxis, setUpAxis } from "./parts/axis.js";
import { drawChosen } from "./parts/chosen.js";
import {
  dateProblem,
  drawFilters,
  sayFilters,
  setUpFilters,
  suggestNames,
} from "./parts/filters.js";
import { drawTabs, setUpHeader } from "./parts/header.js";
import { drawSource, scrollToPassage, setUpSource } from "./parts/source.js";
import { chronology } from "./views/chronology.js";
import { conflicts } from "./views/conflicts.js";
import { map } from "./views/map.js";
import { people, places } from "./views/names.js";
import { review } from "./views/review.js";
import { whereabouts } from "./views/whereabouts.js";

/** @type {Map<string, View>} */
const VIEWS = new Map(
  Object.entries({ chronology, whereabouts, map, people, places, conflicts, review }),
);
const pane = byId("view");

/** @type {Shown} */
let shown;
/** @type {Drawn} */
let drawn = {};
/** What the pane was last drawn for. */
let last = { choice: "", changes: model.changes, isSaved: true };

/** @param {View} view @param {boolean} keepsPlace */
function drawView(view, keepsPlace) {
  const top = keepsPlace ? pane.getBoundingClientRect().top : 0;
  const rows = keepsPlace ? [...pane.querySelectorAll(".row")] : [];
  const anchor = rows.find((row) => row.getBoundingClientRect().bottom > top);
  const [id, offset] = [anchor?.getAttribute("data-row"), anchor?.getBoundingClientRect().top ?? 0];
  shown = applyFilters();
  pane.scrollTop = 0;
  clearPane(pane);
  Object.assign(document.body.dataset, { view: state.view, detail: state.detail });
  pane.setAttribute("aria-label", view.label);
  byId("count").dataset.view = view.label;
  const problem = dateProblem();
  fill(
    byId("count"),
    view.count(shown),
    problem && el("span", "problem", problem),
    el("span", "printed", sayFilters()),
  );
  fill(byId("legend"), ...(view.legend?.() ?? []));
  const { save } = view;
  fill(
    byId("tools"),
    save && button("Save as CSV", () => save(shown)),
    button("Print", () => print()),
    button("Text", () => openSource(true), { id: "open" }),
  );
  drawTabs(shown);
  drawAxis(shown, Boolean(view.hasAxis));
  drawn = view.draw(pane, shown);

  if (id) drawn.reveal?.(id);
  const again = id && pane.querySelector(`[data-row="${id}"]`);
  if (again) pane.scrollTop = again.getBoundingClientRect().top - offset;
}

function markChosen() {
  for (const node of document.querySelectorAll("main [aria-current]"))
    node.removeAttribute("aria-current");
  if (session.wantsRow) drawn.reveal?.(state.item);
  const id = CSS.escape(state.item);
  const nodes = id
    ? document.querySelectorAll(`main :is([data-row="${id}"], [data-id="${id}"])`)
    : [];
  for (const node of nodes) node.setAttribute("aria-current", "true");
  if (session.wantsRow) scrollTo(pane, pane.querySelector(".row[aria-current]"));
}

/** @param {boolean} isSourceOpen */
function openSource(isSourceOpen) {
  Object.assign(session, { isSourceOpen, merging: "" });
  update({}, false);
}

function drawNotice() {
  const what = model.entries.get(session.merging)?.text ?? nameOf(session.merging);
  const notice = session.merging && [
    el("p", "", `Choose what to merge into “${what}”.`),
    button("Cancel", () => openSource(false)),
  ];
  fill(byId("notice"), ...notice);
}

/** On a narrow screen the source covers the rest, and takes the keys while it does. */
function drawSheet() {
  const [wasOpen, isOpen] = [
    document.body.classList.contains("reading"),
    session.isSourceOpen && narrow.matches,
  ];
  document.body.classList.toggle("reading", isOpen);
  for (const part of document.querySelectorAll("header, search, main"))
    part.toggleAttribute("inert", isOpen);
  if (isOpen !== wasOpen) focusIn(isOpen ? byId("close") : pane);
}

function draw() {
  if (!VIEWS.has(state.view)) state.view = "chronology";
  const choice = JSON.stringify([state.view, ...FILTERS.map((key) => state[key])]);
  const now = { choice, changes: model.changes, isSaved: edits.isSaved };
  if (!last.choice || now.changes !== last.changes) suggestNames();
  drawFilters();
  if (choice !== last.choice || now.changes !== last.changes || now.isSaved !== last.isSaved) {
    drawView(VIEWS.get(state.view) ?? chronology, choice === last.choice);
  }
  last = now;
  drawNotice();
  markChosen();
  drawChosen(shown);
  drawSource();
  drawSheet();
  scrollToPassage();
  const isFollowed = session.wantsRow && !document.activeElement?.closest("#chosen, search");
  const row = pane.querySelector(".row[aria-current]");
  if (isFollowed && row && navigator.userActivation?.hasBeenActive) focusIn(row);
  session.wantsRow = false;
}

setUpHeader(VIEWS);
byId("skips").append(
  button("Skip to the view", () => focusIn(pane)),
  button("Skip to the source", () => {
    openSource(true);
    focusIn(byId("text"));
  }),
);
setUpFilters();
setUpAxis();
setUpSource(() => openSource(false));
for (const id of ["views", "ruler", "lanes", "tools", "view", "chosen", "text"])
  makeOneTabStop(byId(id));
onUpdate(() => keepingFocus(draw));
draw();

narrow.addEventListener("change", () => openSource(false));
addEventListener("resize", () => {
  resizeAxis();
  drawn.resize?.();
});
addEventListener("beforeprint", () => [pane, byId("lanes")].forEach(drawAll));
addEventListener("popstate", () => {
  session.wantsRow = true;
  openSource(false);
});
// Another tab has the same page open.
addEventListener("storage", () => {
  loadEdits();
  rebuildModel();
  update({}, false);
});
addEventListener("beforeunload", (event) => {
  if (!edits.isSaved && !edits.isKept) event.preventDefault();
});
addEventListener("keydown", (event) => {
  const isTyping = /** @type {Element} */ (event.target).matches("input, select");
  if (event.key === "Escape") openSource(false);
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("words").focus();
});
