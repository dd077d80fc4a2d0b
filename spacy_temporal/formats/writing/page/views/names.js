// The people and the places, each as an index with what is known of them.
/** @import { Entry, Named, Person, Place, Shown, Stay, View } from "../core/types.ts" */
import { choose } from "../core/actions.js";
import { save } from "../core/csv.js";
import { sayDays } from "../core/dates.js";
import { counted, el, joined, link } from "../core/dom.js";
import { isListed, rowsOf } from "../core/filtering.js";
import { grouped } from "../core/groups.js";
import { appendList } from "../core/list.js";
import { lineageOf, mappedPlace, model, nameOf } from "../core/model.js";
import { update } from "../core/state.js";
import { basisOf, nameLink, nothing, row, tag } from "../parts/labels.js";

const MAX_NAMES = 8;
const COUNTRIES = new Intl.DisplayNames("en", { type: "region" });

/** From the first date that is no guess to the last. @param {(Entry | Stay)[]} rows */
function spanOf(rows) {
  const days = rows
    .filter((item) => basisOf(item) !== "inferred")
    .flatMap(({ known }) => (known ? [known.first, known.last] : []))
    .sort((a, b) => a - b);
  return days.length ? sayDays({ first: days[0], last: days[days.length - 1] }) : "";
}

/** @param {Named} one @param {Shown} shown */
function factsOf(one, shown) {
  const rows = rowsOf(one.id, shown).filter((item) => item.review !== "rejected");
  const stays = rows.flatMap((item) => ("text" in item ? [] : item));
  const there = stays.filter((stay) => !stay.absent);
  const ids = there.flatMap((stay) =>
    stay.person === one.id ? (stay.place_id ?? []) : stay.person,
  );
  return {
    aliases: [...grouped(one.names, (name) => [name.toLowerCase().replace(/^the /, "")]).values()]
      .slice(1)
      .map(([name]) => name),
    isMapped: there.some((stay) => mappedPlace(stay.place_id)),
    nEntries: rows.length - stays.length,
    nStays: stays.length,
    span: spanOf(rows),
    others: [...new Set(ids)],
  };
}

/** @param {string | undefined} code */
function countryName(code = "") {
  return /^[A-Z]{2}$/.test(code) ? COUNTRIES.of(code) : code;
}

/** @param {Place} place */
function sayPlace({ id, geo }) {
  const around = lineageOf(id)
    .slice(1)
    .map((place) => place.names[0]);
  const point =
    geo &&
    [
      `${Math.abs(geo.lat).toFixed(2)}° ${geo.lat < 0 ? "S" : "N"}`,
      `${Math.abs(geo.lon).toFixed(2)}° ${geo.lon < 0 ? "W" : "E"}`,
    ].join(" ");
  const known =
    geo &&
    [geo.name, geo.kind !== "country" && countryName(geo.country)].filter(Boolean).join(", ");
  return [around.length > 0 && `in ${around.join(", ")}`, known, point].filter(Boolean).join(" · ");
}

/** @param {Person | Place} one @param {"person" | "place"} filter @param {Shown} shown */
function indexRow(one, filter, shown) {
  const { aliases, isMapped, nEntries, nStays, span, others } = factsOf(one, shown);
  /** @param {string} label @param {string} view */
  const opener = (label, view) => link(label, () => update({ view, [filter]: one.name }));
  const kind = "kind" in one ? one.kind : one.geo?.kind;
  const more = others.length > MAX_NAMES && `and ${others.length - MAX_NAMES} more`;
  const lines = [
    aliases.length > 0 && [`Also ${aliases.slice(0, MAX_NAMES).join(", ")}`],
    !("kind" in one) && [sayPlace(one) || "Not on the map"],
    others.length > 0 && [
      filter === "person" ? "Was at " : "Here were ",
      ...joined([...others.slice(0, MAX_NAMES).map(nameLink), more], ", "),
    ],
  ];
  return row(
    one.id,
    "named",
    one.mentions[0],
    el(
      "div",
      "body",
      el(
        "h2",
        "",
        link(one.name, () => choose(one.id, one.mentions[0]), "told"),
        " ",
        kind && !["person", "town", "other"].includes(kind) && tag("kind", kind),
      ),
      ...lines.map((parts) => parts && el("p", "facts", ...parts)),
    ),
    el(
      "div",
      "figures",
      el(
        "p",
        "",
        ...joined(
          [
            nEntries > 0 && opener(counted(nEntries, "entry", "entries"), "chronology"),
            nStays > 0 && opener(counted(nStays, "stay"), "whereabouts"),
            isMapped && opener("map", "map"),
          ],
          " · ",
        ),
      ),
      span && el("p", "facts", span),
      one.mentions.length > 0 && el("p", "facts", `in ${counted(one.mentions.length, "document")}`),
    ),
  );
}

/** @param {"people" | "places"} kind @param {"person" | "place"} filter @param {string} label @returns {View} */
function indexOf(kind, filter, label) {
  /** Those of whom most is told come first. @param {Shown} shown */
  const listed = (shown) =>
    [...model[kind].values()]
      .filter(({ id }) => isListed(id, shown))
      .sort((a, b) => rowsOf(b.id, shown).length - rowsOf(a.id, shown).length);
  return {
    label,
    count: (shown) => counted(listed(shown).length, filter, kind),
    draw(pane, shown) {
      const all = listed(shown);
      const reveal = appendList(pane, all, (one) => indexRow(one, filter, shown));
      if (!all.length) pane.append(nothing(`No ${filter} matches.`));
      return { reveal: (id) => reveal(all.findIndex((one) => one.id === id)) };
    },
    save(shown) {
      const rows = listed(shown).map((one) => {
        const { aliases, nEntries, nStays, span, others } = factsOf(one, shown);
        const own = "kind" in one ? [one.kind] : [one.geo?.country, one.geo?.lat, one.geo?.lon];
        return [
          one.name,
          aliases.join("; "),
          nEntries,
          nStays,
          span,
          others.map(nameOf).join("; "),
          ...own,
        ];
      });
      const own = filter === "person" ? "places kind" : "people country lat lon";
      save(`${kind}.csv`, `name other_names entries stays dates ${own}`, rows);
    },
  };
}

export const people = indexOf("people", "person", "People");
export const places = indexOf("places", "place", "Places");
