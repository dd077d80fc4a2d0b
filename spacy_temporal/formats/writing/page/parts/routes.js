// The map's pins, and the routes between them.
/** @import { Entry, Place, Shown, Stay } from "../core/types.ts" */
/** @import { Point } from "./projection.js" */
import { choose } from "../core/actions.js";
import { daysOf } from "../core/dates.js";
import { counted, pressable, svg } from "../core/dom.js";
import { grouped } from "../core/groups.js";
import { liesIn, mappedPlace, model } from "../core/model.js";
import { state } from "../core/state.js";
import { basisOf, colourOf } from "./labels.js";
import { staysByPerson } from "./lanes.js";
import { camera, project } from "./projection.js";

/** There are so many colours. */
export const MAX_ROUTES = 8;
const MAX_PINS = 150;
const PIXELS_PER_LETTER = 7;

/** @typedef {Point & {place: Place, rows: (Entry | Stay)[], nStays: number}} Pin */
/** @typedef {{person: string, stops: {stay: Stay, pin: Pin}[]}} Route */

/** The built-in table's "other" places are such as rivers and ranges. @param {Pin} pin */
function isArea({ place: { geo } }) {
  return geo?.kind === "other" ? geo.source === "spacy-temporal" : geo?.kind !== "town";
}

/** Whether the text dates it, or leaves a day on which they were surely there. @param {Stay} stay */
function isPinnedDown(stay) {
  return basisOf(stay) !== "inferred" || daysOf(stay.arrival).last <= daysOf(stay.departure).first;
}

/** Those that pass, if they make a route, or else all. @template T @param {T[]} stops @param {(stop: T) => boolean} test */
function preferring(stops, test) {
  const passing = stops.filter(test);
  return passing.length > 1 ? passing : stops;
}

/** A rejected row, an absence and what did not happen put nobody anywhere. @param {Shown} shown */
export function journeysOf(shown) {
  const stays = shown.stays.filter((stay) => !stay.absent && stay.review !== "rejected");
  const entries = shown.entries.filter(
    (one) => one.review !== "rejected" && (one.status ?? "happened") === "happened",
  );
  const byPlace = grouped([...stays, ...entries], (item) =>
    ("text" in item ? item.places : [item.place_id]).map(mappedPlace),
  );
  /** @type {Map<Place | undefined, Pin>} */
  const pins = new Map();
  for (const [place, rows] of byPlace) {
    const { lat = 0, lon = 0 } = place.geo ?? {};
    pins.set(place, {
      place,
      rows,
      lat,
      lon,
      nStays: rows.filter((item) => "person" in item).length,
    });
  }
  /** @type {Route[]} */
  const routes = staysByPerson(stays).map(([person, own]) => {
    const mapped = own.flatMap((stay) => {
      const pin = pins.get(mappedPlace(stay.place_id));
      return pin ? { stay, pin } : [];
    });
    // Undated stays are in the order of the text, which holds only among themselves.
    const ordered = preferring(
      preferring(mapped, ({ stay }) => Boolean(stay.known)),
      ({ stay }) => isPinnedDown(stay),
    );
    // Someone in Lyon is in France too, and has made no journey to its middle.
    const narrow = preferring(ordered, ({ pin }) => !isArea(pin)).filter(
      ({ pin }, n, all) =>
        ![all[n - 1], all[n + 1]].some((other) => other && holds(pin, other.pin)),
    );
    return { person, stops: narrow.filter(({ pin }, n) => pin !== narrow[n - 1]?.pin) };
  });
  return {
    pins: [...pins.values()].sort(
      (a, b) =>
        Number(isArea(a)) - Number(isArea(b)) ||
        b.nStays - a.nStays ||
        b.rows.length - a.rows.length,
    ),
    routes: routes.filter(({ stops }) => stops.length),
    unmapped: [
      ...new Set(stays.filter((stay) => !mappedPlace(stay.place_id)).map((stay) => stay.place)),
    ],
  };
}

/** @param {Pin} outer @param {Pin} inner */
function holds({ place }, inner) {
  if (place === inner.place) return false;

  const isCountry = place.geo?.kind === "country" && place.geo.country === inner.place.geo?.country;
  return isCountry || liesIn(inner.place.id, place.id);
}

/** A leg is bowed, so that the way back and another person's way lie beside it. @param {Route[]} routes */
export function drawRoutes(routes) {
  /** @param {Route} route */
  const isPersonal = ({ person, stops }) =>
    stops.length > 1 && model.people.get(person)?.kind === "person";
  // A party or a ship mostly goes where its people go, so its line steps back for theirs.
  const hasPeople = routes.some(isPersonal);

  const drawn = routes.filter(({ stops }) => stops.length > 1).slice(0, MAX_ROUTES);
  return drawn.map(({ person, stops }, number) => {
    const [lines, heads] = [new Set(), new Set()];
    for (let n = 1; n < stops.length; n++) {
      const [from, to] = [project(stops[n - 1].pin), project(stops[n].pin)];
      const world = 360 * camera.zoom * camera.squeeze;
      const turn = world * Math.round((to.x - from.x) / world);
      for (const shift of new Set([0, turn])) {
        const [x, y, dx, dy] = [from.x + shift, from.y, to.x - from.x - turn, to.y - from.y];
        const [bow, length] = [0.1 + 0.06 * (number % 4), Math.hypot(dx, dy)];
        lines.add(`M${x} ${y}q${dx / 2 + dy * bow} ${dy / 2 - dx * bow} ${dx} ${dy}`);
        if (length < 28) continue;
        const [u, v] = [(5 * dx) / length, (5 * dy) / length];
        const tip = `${x + dx / 2 + (dy * bow) / 2 + u} ${y + dy / 2 - (dx * bow) / 2 + v}`;
        heads.add(`M${tip}l${-2 * u - 0.8 * v} ${-2 * v + 0.8 * u}l${1.6 * v} ${-1.6 * u}z`);
      }
    }

    const paths = [
      svg("path", { d: [...lines].join("") }),
      svg("path", { class: "heads", d: [...heads].join("") }),
    ];
    return svg(
      "g",
      {
        class: hasPeople && !isPersonal({ person, stops }) ? "route faint" : "route",
        style: colourOf(person),
      },
      ...paths,
    );
  });
}

/** A pin or a label that would cover a greater one is left out until there is room. @param {Pin[]} pins */
export function drawPins(pins) {
  const cells = new Set();
  const visible = pins
    .flatMap((pin) => {
      const { x, y } = project(pin);
      const cell = `${Math.round(x / 5)} ${Math.round(y / 5)}`;
      if (x < 0 || y < 0 || x > camera.width || y > camera.height || cells.has(cell)) return [];
      cells.add(cell);
      return { pin, x, y };
    })
    .slice(0, MAX_PINS);
  const most = Math.max(9, ...visible.map(({ pin }) => pin.rows.length));
  const boxes = visible.map(({ x, y }) => ({ left: x - 3, right: x + 3, y, reach: 9 }));
  const nodes = visible.map(({ pin, x, y }, n) => {
    const { place, rows, nStays } = pin;
    const radius = 3 + (visible.length > 60 ? 2 : 4) * Math.sqrt(rows.length / most);
    const width = place.names[0].length * PIXELS_PER_LETTER;
    const spots = [
      [radius + 3, 0],
      [-radius - 3 - width, 0],
      [-width / 2, -radius - 9],
      [-width / 2, radius + 9],
    ];
    const spot = spots.find(
      ([dx, dy]) =>
        x + dx > 0 &&
        x + dx + width < camera.width &&
        !boxes.some(
          (box, at) =>
            at !== n &&
            box.left < x + dx + width &&
            x + dx < box.right &&
            Math.abs(box.y - y - dy) < box.reach,
        ),
    );
    if (spot)
      boxes.push({ left: x + spot[0], right: x + spot[0] + width, y: y + spot[1], reach: 14 });
    const label = `${place.name}: ${counted(nStays, "stay")}, ${counted(rows.length - nStays, "entry", "entries")}`;
    const attributes = {
      class: `pin ${nStays ? "stayed" : ""} ${isArea(pin) ? "area" : ""}`,
      transform: `translate(${x} ${y})`,
      "data-id": place.id,
      "aria-label": label,
      "aria-current": place.id === state.item ? "true" : undefined,
    };
    const side =
      spot &&
      (spot[1]
        ? { x: 0, "text-anchor": "middle" }
        : spot[0] < 0
          ? { x: -radius - 3, "text-anchor": "end" }
          : { x: spot[0] });
    const text = spot && svg("text", { ...side, y: spot[1] + 4 }, place.names[0]);
    const node = svg("g", attributes, svg("title", "", label), svg("circle", { r: radius }), text);
    return pressable(node, () => choose(place.id, rows[0].sources[0]));
  });
  return nodes.reverse();
}
