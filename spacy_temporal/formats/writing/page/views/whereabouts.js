/** @import { Shown, Stay, View } from "../core/types.ts" */
import { choose } from "../core/actions.js";
import { saveStays } from "../core/csv.js";
import { sayStay } from "../core/dates.js";
import { counted, el, joined, link } from "../core/dom.js";
import { isSurelyIn } from "../core/filtering.js";
import { appendList } from "../core/list.js";
import { lineageOf, uniqueNameOf } from "../core/model.js";
import {
  basisOf,
  citations,
  colourOf,
  explained,
  nothing,
  row,
  tag,
  tagsOf,
} from "../parts/labels.js";
import { staysByPerson } from "../parts/lanes.js";

/** @param {Stay} stay @param {Shown} shown */
function stayRow(stay, { range }) {
  const { id, sources } = stay;
  const around = lineageOf(stay.place_id)
    .slice(1, 3)
    .filter(({ geo }) => geo?.kind !== "continent")
    .map((place) => place.names[0]);
  const isUnsure = range && !isSurelyIn(stay, range);
  return row(
    id,
    `stay ${stay.absent ? "negated" : ""} ${stay.review ?? ""}`,
    sources[0],
    el(
      "div",
      `when ${basisOf(stay)}`,
      ...sayStay(stay)
        .split("; ")
        .map((part) => el("span", "", part)),
    ),
    el("span", `dot ${basisOf(stay)}`),
    el(
      "div",
      "body",
      el(
        "p",
        "",
        link(stay.place, () => choose(id, sources[0]), "told"),
        ...tagsOf(stay),
        ...(isUnsure ? [" ", tag("inferred", "may run through these dates")] : []),
      ),
      el("p", "facts", ...joined([around.join(", "), citations(id, sources)], " · ")),
    ),
  );
}

/** @type {View} */
export const whereabouts = {
  label: "Whereabouts",
  hasAxis: true,
  count: ({ stays }) =>
    `${counted(stays.length, "stay")} of ${counted(staysByPerson(stays).length, "person", "people")}`,
  save: saveStays,
  draw(pane, shown) {
    const stays = staysByPerson(shown.stays).flatMap(([, own]) => own);
    const reveal = appendList(pane, stays, (stay, n) =>
      el(
        "div",
        { class: "headed", style: colourOf(stay.person) },
        stay.person !== stays[n - 1]?.person &&
          el("h2", "year traveller", uniqueNameOf(stay.person)),
        stayRow(stay, shown),
      ),
    );
    if (!stays.length) pane.append(nothing("No stay matches."));
    return { reveal: (id) => reveal(stays.findIndex((stay) => stay.id === id)) };
  },
  legend: () => [
    explained(el("span", "sample sure"), "surely there"),
    explained(el("span", "sample maybe"), "perhaps there"),
    explained(el("span", "sample absent"), "not there"),
    explained(el("span", "problem", "in conflict"), ""),
    explained(el("span", "dot stated"), "date stated"),
    explained(el("span", "dot carried"), "carried from the context"),
    explained(el("span", "dot inferred"), "inferred"),
  ],
};
