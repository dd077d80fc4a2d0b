// The tags, names and citations that every view shares, so that each looks the same everywhere.
/** @import { Entry, Passage, Source, Stay, When } from "../core/types.ts" */
import { choose, goTo } from "../core/actions.js";
import { data } from "../core/data.js";

import { el, joined, link } from "../core/dom.js";
import { grouped } from "../core/groups.js";
import { currentId, model, nameOf } from "../core/model.js";
import { state } from "../core/state.js";

const MAX_CITED = 4;
const N_COLOURS = 8;

/** @type {Record<string, string>} */
export const TAGS = {
  negated: "did not happen",
  hypothetical: "only supposed",
  scheduled: "planned",
  inferred: "inferred date",
  claim: "claim",
  conflict: "conflict",
  confirmed: "confirmed",
  corrected: "corrected",
  rejected: "rejected",
};

/** @param {string} kind @param {string} label */
export function tag(kind, label = TAGS[kind]) {
  return el("span", `tag ${kind}`, label);
}

/** @param {Node} sample @param {string} meaning */
export function explained(sample, meaning) {
  return el("span", "explained", sample, meaning);
}

/** The firmest ground that its dates have. @param {Entry | Stay} item */
export function basisOf(item) {
  /** @type {When[]} */
  const whens = "when" in item ? [item.when] : [item.arrival, item.departure];
  const dated = whens.filter((when) => when.earliest || when.latest);
  const firm = ["stated", "carried"].find((basis) => dated.some((when) => when.basis === basis));
  return firm ?? (dated.length ? "inferred" : "undated");
}

/** @param {Entry | Stay} item */
export function tagsOf(item) {
  const conflict = model.conflicts.get(item.id);
  const status = "text" in item ? item.status : undefined;
  return [
    status && TAGS[status] && tag(status),
    "absent" in item && item.absent && tag("negated", "not there"),
    item.said_by && tag("claim", `according to ${nameOf(item.said_by)}`),
    basisOf(item) === "inferred" && tag("inferred"),
    conflict && link(TAGS.conflict, () => goTo(conflict.id, conflict.sources[0]), "tag conflict"),
    item.review && tag(item.review),
  ].flatMap((node) => (node ? [" ", node] : []));
}

/** @param {string} id A person's or a place's. */
export function nameLink(id) {
  const person = model.people.get(currentId(id));
  const mention = (person ?? model.places.get(id))?.mentions[0];
  return link(nameOf(id), () => goTo(id, mention), `link ${person ? "person" : "place"}`);
}

/** @param {Passage & {page?: string}} source */
export function citation({ document, page }) {
  return [data.documents[document].name, page].filter(Boolean).join(", ");
}

/** A link to each document that tells of it. @param {string} id @param {Source[]} sources */
export function citations(id, sources) {
  if (data.documents.length === 1 && !sources[0].page) return undefined;
  const groups = [...grouped(sources, (source) => [citation(source)])];
  const links = groups
    .slice(0, MAX_CITED)
    .map(([label, [source]]) => link(label, () => choose(id, source), "link cited"));
  const more = groups.length > MAX_CITED && `and ${groups.length - MAX_CITED} more`;
  return el("span", "sources", ...joined([...links, more], "; "));
}

/**
 * A row of any list. A click anywhere on it chooses it.
 * @param {string} id
 * @param {string} look
 * @param {Passage | undefined} passage
 * @param {import("../core/dom.js").Child[]} children
 */
export function row(id, look, passage, ...children) {
  const current = id === state.item ? "true" : undefined;
  const attributes = { class: `row ${look}`, "data-row": id, "aria-current": current };
  const node = el("div", attributes, ...children);
  node.addEventListener("click", () => {
    if (getSelection()?.isCollapsed) choose(id, passage);
  });
  return node;
}

const travellers = [...new Set(data.stays.map((stay) => stay.person))];
const colours = new Map(travellers.map((id, n) => [id, n % N_COLOURS]));

/** A person keeps one colour in the lanes and on the map. @param {string} id */
export function colourOf(id) {
  return `--colour:var(--person-${colours.get(id) ?? 0});`;
}

/** @param {string} text */
export function nothing(text) {
  return el("p", "nothing", text);
}
