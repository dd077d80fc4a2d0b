// What a click on a row, a name or a mark does.
/** @import { Edit, Passage } from "./types.ts" */
import { data } from "./data.js";
import { edits, setEdits } from "./edits.js";
import { applyFilters, isListed } from "./filtering.js";
import { currentId, model, rebuildModel } from "./model.js";
import { NO_FILTERS, state, update } from "./state.js";

export const narrow = matchMedia("screen and (max-width: 860px)");

/** What is under way and does not belong in the address. */
export const session = {
  /** The entry or the person that waits for another to be merged into it. */
  merging: "",
  /** On a narrow screen the source is a sheet, which covers the view while it is open. */
  isSourceOpen: Boolean(state.at),
  /** Whether the next drawing should bring the chosen row into view. */
  wantsRow: true,
};

/** @param {Passage | undefined} passage */
function addressOf(passage) {
  return passage ? `${passage.document}.${passage.start}.${passage.end}` : state.at;
}

/** @returns {Passage} */
export function chosenPassage() {
  const [document, start, end] = state.at.split(".").map(Number);
  if (end >= 0 && data.documents[document]) return { document, start, end };
  const filtered = data.documents.findIndex(({ id }) => id === state.document);
  return { document: Math.max(filtered, 0), start: 0, end: 0 };
}

/** @param {Edit[]} list */
export function revise(list) {
  setEdits(list);
  rebuildModel();
  update({ item: currentId(state.item) }, false);
}

/** @param {Edit} edit */
export function addEdit(edit) {
  session.wantsRow = edit.action === "redate" || edit.action === "merge";
  revise([...edits.list, edit]);
}

/** @param {Edit} edit */
export function undoEdit(edit) {
  revise(edits.list.filter((each) => each !== edit));
}

/** Chooses something, and shows the passage that tells of it. @param {string} id @param {Passage} [passage] */
export function choose(id, passage) {
  const into = session.merging;
  // On a phone, Back closes the sheet that this opens.
  const isStep = narrow.matches && !session.isSourceOpen;
  Object.assign(session, { merging: "", isSourceOpen: true });
  const isKin = [model.entries, model.people].some((kind) => kind.has(id) && kind.has(into));
  if (isKin && into !== id) {
    state.item = into;
    addEdit({ action: "merge", id: into, other: id });
  } else update({ item: id, at: addressOf(passage) }, isStep);
}

/** Goes to the row of anything, lifting the filters that hide it. @param {string} given @param {Passage} [passage] */
export function goTo(given, passage) {
  const id = currentId(given);
  const [entry, shown] = [model.entries.get(id), applyFilters()];
  const conflict = data.conflicts.find((each) => each.id === id);
  const listed = [...shown.entries, ...shown.possible, ...shown.stays, ...shown.conflicts];
  const isNamed = model.people.has(id) || model.places.has(id);
  const isHidden = isNamed ? !isListed(id, shown) : !listed.some((one) => one.id === id);
  const detail = data.details[Math.max(entry?.level ?? 0, data.details.indexOf(state.detail))];
  const homes = {
    chronology: entry,
    conflicts: conflict,
    whereabouts: model.stays.has(id),
    people: model.people.has(id),
    places: model.places.has(id),
  };
  const view = Object.entries(homes).find(([, isHome]) => isHome)?.[0] ?? state.view;
  Object.assign(session, { isSourceOpen: false, wantsRow: true });
  update({
    ...(isHidden ? { ...NO_FILTERS, detail } : {}),
    view,
    item: id,
    at: addressOf(passage),
  });
}
