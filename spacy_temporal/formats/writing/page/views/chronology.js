/** @import { Entry, Shown, View } from "../core/types.ts" */
import { choose } from "../core/actions.js";
import { saveEntries } from "../core/csv.js";
import { data } from "../core/data.js";
import { MONTHS, partsOf, sayClock, sayDays, sayUntil } from "../core/dates.js";
import { button, counted, el, joined, link } from "../core/dom.js";
import { appendList } from "../core/list.js";
import { model } from "../core/model.js";
import { state, update } from "../core/state.js";
import {
  basisOf,
  citations,
  explained,
  nameLink,
  nothing,
  row,
  tag,
  tagsOf,
} from "../parts/labels.js";

const WIDER = "Wider dates";

/** The headings of its year, its month and its own date. @param {Entry | undefined} entry */
function headingsOf(entry) {
  if (!entry) return [];
  const { year, month } = partsOf(Math.floor(entry.position));
  const period = entry.unit === "year" ? WIDER : `${MONTHS[month]} ${year}`;
  return [`${year}`, period, sayDays(entry.days)];
}

/** @param {Entry} entry @param {string} heading The day's, if the entry is the first under it. @param {string} said What the headings have said of its date. */
function entryRow(entry, heading = "", said = "") {
  const { id, when, until, sources } = entry;
  const [days, end] = [sayDays(entry.days), sayUntil(when, until)];
  const names = [entry.people, entry.places].map(
    (ids) => ids.length > 0 && el("span", "", ...joined(ids.map(nameLink), ", ")),
  );
  return row(
    id,
    `entry ${entry.status ?? ""} ${entry.review ?? ""} ${heading ? "first" : ""}`,
    sources[0],
    el(
      "div",
      `when ${basisOf(entry)}`,
      heading && el(entry.unit === "year" ? "h3" : "h4", "", heading),
      !heading && el("span", days === said ? "again" : "", days),
      when.clock && el("span", "clock", sayClock(when)),
      end && el("span", "", `until ${end.replace(`${days}, `, "")}`),
    ),
    el("span", `dot ${basisOf(entry)}`),
    el(
      "div",
      "body",
      el(
        "p",
        "",
        link(entry.text, () => choose(id, sources[0]), "told"),
        ...tagsOf(entry),
      ),
      el("p", "facts", ...joined([...names, citations(id, sources)], " · ")),
    ),
  );
}

/** @param {Entry[]} entries @param {number} index */
function headedRow(entries, index) {
  const [own, last] = [headingsOf(entries[index]), headingsOf(entries[index - 1])];
  const isNew = own.map((_, n) => own.slice(0, n + 1).some((text, at) => text !== last[at]));
  return el(
    "div",
    "headed",
    isNew[0] && el("h2", "year", own[0]),
    isNew[1] && !(isNew[0] && own[1] === WIDER) && el("h3", "month", own[1]),
    entryRow(entries[index], isNew[2] ? own[2] : "", own[2]),
  );
}

/** @param {Shown} shown */
function count({ entries, possible }) {
  const level = data.details.indexOf(state.detail);
  const all = [...model.entries.values()].filter((entry) => entry.level <= level).length;
  const part = entries.length < all ? `${entries.length.toLocaleString("en")} of ` : "";
  const maybe = possible.length
    ? `, and ${possible.length.toLocaleString("en")} that may fall here`
    : "";
  return `${part}${counted(all, "entry", "entries")}${maybe}`;
}

/** @type {View} */
export const chronology = {
  label: "Chronology",
  hasAxis: true,
  count,
  save: saveEntries,
  draw(pane, { entries, possible, nFiner }) {
    const dated = entries.filter((one) => one.known);
    const lists = [
      { items: dated, reveal: appendList(pane, dated, (_, n) => headedRow(dated, n)) },
    ];
    const apart = {
      "May fall in these dates": possible,
      Undated: entries.filter((one) => !one.known),
    };
    for (const [heading, items] of Object.entries(apart)) {
      if (items.length) pane.append(el("h2", "year apart", heading));
      lists.push({ items, reveal: appendList(pane, items, (entry) => entryRow(entry)) });
    }
    if (!entries.length && !possible.length) {
      pane.append(nothing(model.entries.size ? "No entry matches." : "No event was found."));
    }
    if (nFiner) {
      const label = `Show ${counted(nFiner, "minor entry", "minor entries")}`;
      pane.append(
        el(
          "p",
          "finer",
          button(label, () => update({ detail: data.details.at(-1) })),
        ),
      );
    }
    return {
      reveal(id) {
        for (const { items, reveal } of lists) reveal(items.findIndex((one) => one.id === id));
      },
    };
  },
  legend: () => [
    explained(el("span", "dot stated"), "date stated"),
    explained(el("span", "dot carried"), "date carried from the context"),
    explained(el("span", "", el("span", "dot inferred"), " ", tag("inferred")), ""),
    explained(tag("claim", "according to"), "someone’s claim"),
    ...["negated", "scheduled", "hypothetical", "conflict"].map((kind) => explained(tag(kind), "")),
  ],
};
