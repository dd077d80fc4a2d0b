/** @import { Change, View } from "../core/types.ts" */
import { goTo, undoEdit } from "../core/actions.js";
import { correctionsFile } from "../core/corrections.js";
import { data, isFramed } from "../core/data.js";
import { button, counted, el, link, saveFile } from "../core/dom.js";
import { edits, setEdits } from "../core/edits.js";
import { appendList } from "../core/list.js";
import { currentId, model } from "../core/model.js";
import { update } from "../core/state.js";
import { nothing } from "../parts/labels.js";

const FILE = "corrections.txt";

function saveCorrections() {
  saveFile(FILE, correctionsFile(model.changes), "text/plain");
  setEdits(edits.list, true);
  update({}, false);
}

/** @param {Change} change */
function changeRow({ edit, summary }) {
  const id = currentId(edit.id);
  const passage = (model.entries.get(id) ?? model.stays.get(id))?.sources[0];
  return el(
    "div",
    { class: "row change", "data-row": "" },
    el(
      "p",
      "",
      link(summary, () => goTo(id, passage), "told"),
    ),
    button("Undo", () => undoEdit(edit)),
  );
}

function guide() {
  const kept = edits.isKept
    ? "This browser keeps your work until then, even if you close the page."
    : `${isFramed ? "A notebook" : "This browser"} cannot keep your work: save before you leave.`;
  return el(
    "div",
    "guide",
    el("h2", "", "Your corrections"),
    el(
      "p",
      "",
      "Choose an entry, a stay or a person in any view, and confirm, reject, redate or merge it. ",
      `Then save the file. ${kept}`,
    ),
    el("p", "", "The file applies your corrections to every format, and to a later analysis:"),
    el(
      "p",
      "",
      el(
        "code",
        "",
        `spacy-temporal render results.jsonl --corrections ${FILE} --format html -o page.html`,
      ),
    ),
    data.corrections &&
      el(
        "p",
        "",
        "The corrections that this page was made with are saved again, before the new ones.",
      ),
    model.changes.length > 0 && button("Save corrections", saveCorrections, "primary"),
  );
}

/** @type {View} */
export const review = {
  label: "Review",
  count: () =>
    counted(model.changes.length, "correction") +
    (model.changes.length ? `, ${edits.isSaved ? "saved" : "not yet saved"}` : ""),
  draw(pane) {
    pane.append(guide());
    appendList(pane, model.changes.toReversed(), changeRow, { height: 48 });
    if (!model.changes.length) pane.append(nothing("You have made no correction on this page."));
    if (data.unmatched.length) {
      const lines = data.unmatched.map(({ line, text }) =>
        el("p", "", `Line ${line}: `, el("code", "", text)),
      );
      pane.append(
        el("div", "guide", el("h2", "", "Earlier corrections that matched nothing"), ...lines),
      );
    }
    return {};
  },
};
