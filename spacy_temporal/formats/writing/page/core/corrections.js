// What each edit does to the page, and the lines that make the command line do the same.
/** @import { Change, Edit, Passage, PlainEntry, PlainStay, Records } from "./types.ts" */
import { data } from "./data.js";
import { daysOf, readWhen, sayStay, sayWhen } from "./dates.js";

const VERDICTS = { confirm: "confirmed", reject: "rejected" };

/** @param {Passage} passage */
export function quotation({ document, start, end }) {
  return data.documents[document].text.slice(start, end);
}

/** @param {string} text */
export function oneLine(text) {
  return text
    .replace(/[\s\u0085]+/g, " ")
    .replace(/\p{Cc}/gu, "")
    .trim();
}

/** @param {string} command @param {Record<string, string | undefined>} fields */
function line(command, fields) {
  const pairs = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${JSON.stringify(oneLine(value))}`,
  );
  return [command, ...pairs].join(" ");
}

/** @param {string} command @param {PlainEntry | PlainStay} item @param {Record<string, string>} fields */
function linesFor(command, { sources, copies = [] }, fields = {}) {
  return [...sources, ...copies].map((source) => {
    const { word, who, place } = source;
    const document = data.documents[source.document].key;
    return line(command, { document, quote: quotation(source), word, who, place, ...fields });
  });
}

/** @template T @param {T[]} a @param {T[]} b */
function union(a, b) {
  return [...new Set([...a, ...b])];
}

/** @param {PlainEntry} entry */
function vagueness({ when }) {
  const { first, last } = daysOf(when);
  return Math.min(last, 1e7) - Math.max(first, -1e7) - (when.clock ? 0.5 : 0);
}

/** @param {Records} records @param {PlainEntry} entry @param {Edit} edit */
function editEntry({ entries, merged }, entry, { action, other: otherId, dates }) {
  if (action === "redate") {
    const when = readWhen(dates?.date ?? "") ?? {};
    entries.set(entry.id, { ...entry, when, review: "corrected" });
    const summary = `Redated “${entry.text}” to ${sayWhen(when) || "an unknown date"}`;
    return { summary, lines: linesFor("redate entry", entry, dates) };
  }
  if (action !== "merge") {
    entries.set(entry.id, { ...entry, review: VERDICTS[action] });
    const summary = `${action === "confirm" ? "Confirmed" : "Rejected"} “${entry.text}”`;
    return { summary, lines: linesFor(`${action} entry`, entry) };
  }
  const other = entries.get(otherId ?? "");
  if (!other) return undefined;
  const joined = {
    ...entry,
    when: vagueness(other) < vagueness(entry) ? other.when : entry.when,
    people: union(entry.people, other.people),
    places: union(entry.places, other.places),
    copies: union(entry.copies ?? [], other.copies ?? []),
    said_by: entry.said_by === other.said_by ? entry.said_by : undefined,
    level: Math.min(entry.level, other.level),
    review: [entry.review, other.review].includes("corrected") ? "corrected" : "confirmed",
    sources: union(entry.sources, other.sources),
  };
  entries.set(entry.id, joined);
  entries.delete(other.id);
  merged.set(other.id, entry.id);
  // The digest keeps this label apart from those of corrections made on an earlier page.
  const lines = linesFor("merge entries", joined, { as: `${entry.id}-${data.digest.slice(0, 6)}` });
  return { summary: `Merged “${other.text}” into “${entry.text}”`, lines };
}

/** @param {Records} records @param {PlainStay} stay @param {Edit} edit */
function editStay({ stays, people }, stay, { action, dates = {} }) {
  if (action === "merge") return undefined;
  const changed = { ...stay, review: action === "redate" ? "corrected" : VERDICTS[action] };
  for (const end of /** @type {const} */ (["arrival", "departure"])) {
    if (end in dates) changed[end] = readWhen(dates[end]) ?? {};
  }
  stays.set(stay.id, changed);
  const done = { confirm: "Confirmed", reject: "Rejected", redate: "Redated" }[action];
  const who = `${people.get(stay.person)?.name} ${stay.absent ? "not at" : "at"} ${stay.place}`;
  const lines = linesFor(`${action} stay`, stay, dates);
  return { summary: `${done} ${who}: ${sayStay(changed)}`, lines };
}

/** @param {Records} records @param {Edit} edit */
function mergePeople({ people, entries, stays, merged }, { id, other: otherId = "" }) {
  const [person, other] = [people.get(id), people.get(otherId)];
  if (!person || !other) return undefined;
  const [refs, mentions] = [union(person.refs, other.refs), union(person.mentions, other.mentions)];
  people.set(id, { ...person, names: union(person.names, other.names), refs, mentions });
  people.delete(otherId);
  merged.set(otherId, id);
  /** @param {string} each */
  const renamed = (each) => (each === otherId ? id : each);
  for (const entry of entries.values()) {
    if (!entry.people.includes(otherId) && entry.said_by !== otherId) continue;
    const said_by = entry.said_by && renamed(entry.said_by);
    entries.set(entry.id, { ...entry, people: union(entry.people.map(renamed), []), said_by });
  }
  for (const stay of stays.values()) {
    const said_by = stay.said_by && renamed(stay.said_by);
    stays.set(stay.id, { ...stay, person: renamed(stay.person), said_by });
  }
  const lines = refs.map(({ name, document }) =>
    line("merge people", { name, document: data.documents[document].key, into: person.names[0] }),
  );
  return { summary: `Merged ${other.name} into ${person.name}`, lines };
}

/** @param {Records} records @param {Edit} edit @returns {Change[]} None, if its row is gone. */
export function applyEdit(records, edit) {
  const [entry, stay] = [records.entries.get(edit.id), records.stays.get(edit.id)];
  const done = entry
    ? editEntry(records, entry, edit)
    : stay
      ? editStay(records, stay, edit)
      : mergePeople(records, edit);
  return done ? [{ edit, ...done }] : [];
}

/** The corrections that the page was made with, and then the new ones. @param {Change[]} changes */
export function correctionsFile(changes) {
  const added = changes.map(({ summary, lines }) => [`# ${oneLine(summary)}`, ...lines].join("\n"));
  return `${[data.corrections.trimEnd(), ...added].filter(Boolean).join("\n\n")}\n`;
}
