/** @import { Conflict, Source, View } from "../core/types.ts" */
import { choose, goTo } from "../core/actions.js";
import { oneLine, quotation } from "../core/corrections.js";
import { saveConflicts } from "../core/csv.js";
import { data } from "../core/data.js";
import { counted, el, joined, link } from "../core/dom.js";
import { grouped } from "../core/groups.js";
import { appendList } from "../core/list.js";
import { currentId, model, nameOf } from "../core/model.js";
import { citation, nothing, row, tag } from "../parts/labels.js";

/** @type {Record<string, string>} */
const KINDS = { place: "two places at once", time: "two times", denial: "denied" };

/** @param {string} id @param {Source} source */
function witness(id, source) {
  const voice = nameOf(source.said_by ?? source.author);
  return el(
    "blockquote",
    "",
    el(
      "p",
      "",
      link(oneLine(quotation(source)), () => choose(id, source), "quoted"),
    ),
    el(
      "p",
      "facts",
      ...joined([source.place && el("strong", "", source.place), voice, citation(source)], " · "),
    ),
  );
}

/** @param {Conflict} conflict */
function conflictRow({ id, kind, text, sources, entries, stays }) {
  const sides = [...grouped(sources, ({ place = "" }) => [place]).values()].flat();
  const rows = [...entries, ...stays]
    .map(currentId)
    .flatMap((each) => model.entries.get(each) ?? model.stays.get(each) ?? []);
  const links = rows.map((item) => {
    const label =
      "text" in item
        ? item.text
        : `${nameOf(item.person)} ${item.absent ? "not " : ""}at ${item.place}`;
    const look = item.review === "rejected" ? "link struck" : "link";
    return link(label, () => goTo(item.id, item.sources[0]), look);
  });
  return row(
    id,
    "dispute",
    sources[0],
    el("p", "", tag("conflict", KINDS[kind] ?? kind)),
    el(
      "h2",
      "",
      link(text, () => choose(id, sources[0]), "told"),
    ),
    el("div", "witnesses", ...sides.map((source) => witness(id, source))),
    links.length > 0 && el("p", "facts", "See ", ...joined(links, " · ")),
  );
}

/** @type {View} */
export const conflicts = {
  label: "Conflicts",
  count: (shown) => counted(shown.conflicts.length, "conflict"),
  save: saveConflicts,
  draw(pane, shown) {
    const reveal = appendList(pane, shown.conflicts, conflictRow, { height: 240, size: 8 });
    if (!shown.conflicts.length) {
      const none = "No conflict was found. That does not prove that the sources agree.";
      pane.append(nothing(data.conflicts.length ? "No conflict matches." : none));
    }
    return { reveal: (id) => reveal(shown.conflicts.findIndex((each) => each.id === id)) };
  },
};
