// The reader's corrections, kept in the browser until they are saved, and after.
/** @import { Edit } from "./types.ts" */
import { data } from "./data.js";

const KEY = `spacy-temporal:${data.digest}`;

/** @type {{list: Edit[], isSaved: boolean, isKept: boolean}} */
export const edits = { list: [], isSaved: true, isKept: true };

/** A notebook's frame refuses storage, and so may a browser's settings. @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch {
    edits.isKept = false;
  }
}

export function loadEdits() {
  withStorage(() => Object.assign(edits, JSON.parse(localStorage.getItem(KEY) ?? "{}")));
}

/** @param {Edit[]} list */
export function setEdits(list, isSaved = list.length === 0) {
  Object.assign(edits, { list, isSaved });
  withStorage(() => localStorage.setItem(KEY, JSON.stringify({ list, isSaved })));
}

loadEdits();
