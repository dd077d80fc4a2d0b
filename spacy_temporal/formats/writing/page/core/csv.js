/** @import { Shown, Source } from "./types.ts" */
import { oneLine, quotation } from "./corrections.js";
import { data } from "./data.js";
import { sayStay, sayUntil, sayWhen } from "./dates.js";
import { saveFile } from "./dom.js";
import { mappedPlace, nameOf } from "./model.js";

const MAX_CELL = 32_000; // Excel's limit is 32,767.

/** Text that a spreadsheet would run as a formula gets an apostrophe. @param {string | number | undefined} value */
function cell(value = "") {
  if (typeof value === "number") return value;
  const text = oneLine(value).slice(0, MAX_CELL);
  return `"${/^[=+\-@＝＋－＠]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** @param {string} name @param {string} header @param {(string | number | undefined)[][]} rows */
export function save(name, header, rows) {
  const lines = [header.split(" "), ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  // Without the byte order mark, Excel does not take the file for UTF-8.
  saveFile(name, `\ufeff${lines.join("")}`, "text/csv");
}

/** @param {Source[]} sources */
function cited(sources) {
  const names = sources.map(({ document, page }) =>
    [data.documents[document].id, page].filter(Boolean).join(", "),
  );
  return [names.join("; "), sources.map(quotation).join(" | ")];
}

/** @param {{review?: string}} item */
function isKept({ review }) {
  return review !== "rejected";
}

/** @param {Shown} shown */
export function saveEntries({ entries, possible }) {
  const rows = [...entries, ...possible]
    .filter(isKept)
    .map(({ when, until, ...entry }) => [
      ...[
        sayWhen(when),
        when.earliest,
        when.latest,
        when.clock,
        when.zone,
        when.basis,
        sayUntil(when, until),
      ],
      ...[entry.text, entry.status, nameOf(entry.said_by)],
      ...[entry.people, entry.places].map((ids) => ids.map(nameOf).join("; ")),
      ...[entry.review, ...cited(entry.sources)],
    ]);
  const header = "date earliest latest clock zone basis until entry status said_by people places";
  save("chronology.csv", `${header} review sources quotations`, rows);
}

/** @param {Shown} shown */
export function saveConflicts({ conflicts }) {
  const rows = conflicts.map(({ kind, text, sources }) => [kind, text, ...cited(sources)]);
  save("conflicts.csv", "kind conflict sources quotations", rows);
}

/** @param {Shown} shown */
export function saveStays({ stays }) {
  const rows = stays.filter(isKept).map((stay) => {
    const geo = mappedPlace(stay.place_id)?.geo;
    return [
      ...[nameOf(stay.person), stay.place, stay.absent ? "no" : "yes", sayStay(stay)],
      ...[stay.arrival, stay.departure].flatMap((when) => [when.earliest, when.latest]),
      ...[geo?.lat, geo?.lon, nameOf(stay.said_by), stay.review, ...cited(stay.sources)],
    ];
  });
  const ends = "arrival_earliest arrival_latest departure_earliest departure_latest";
  save(
    "stays.csv",
    `who where present dates ${ends} lat lon said_by review sources quotations`,
    rows,
  );
}
