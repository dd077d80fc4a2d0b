"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const ROWS_AT_ONCE = 300;
const CONTEXT_CHARACTERS = 15000; // Of a long text, on each side of the chosen sentence.

// Strings are appended as text nodes, so nothing from a document is ever read as markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

// Offsets count code points, as Python does.
const characters = (doc) => (doc.characters ??= Array.from(doc.text));

function showText(number, sentences = [], centre = sentences.length ? sentences[0][0] : 0) {
  const doc = data.documents[number];
  const all = characters(doc);
  const first = Math.max(0, centre - CONTEXT_CHARACTERS);
  const last = Math.min(all.length, centre + CONTEXT_CHARACTERS);
  doc.marks.sort((a, b) => a[0] - b[0]);
  const marked = (start, end) => {
    const parts = [];
    for (const [from, to, kind, note] of doc.marks) {
      if (from < start || to > end) continue;
      const isUnreal = kind === "event" && note && note !== "happened";
      const mark = make("mark", kind + (isUnreal ? " unreal" : ""), all.slice(from, to).join(""));
      mark.title = note ?? "";
      parts.push(all.slice(start, from).join(""), mark);
      start = to;
    }
    return [...parts, all.slice(start, end).join("")];
  };
  const jump = (label, to) => {
    const button = make("button", "more", label);
    button.onclick = () => showText(number, sentences, to);
    return button;
  };
  const parts = first ? [jump("Earlier text", first - CONTEXT_CHARACTERS)] : [];
  let at = first;
  for (const [start, end] of [...sentences].sort((a, b) => a[0] - b[0])) {
    if (start < at || start >= last) continue;
    parts.push(...marked(at, start), make("span", "chosen", ...marked(start, end)));
    at = end;
  }
  parts.push(...marked(at, Math.max(at, last)));
  if (last < all.length) parts.push(jump("Later text", last + CONTEXT_CHARACTERS));
  $("documents").value = number;
  $("text").replaceChildren(...parts);
  const chosen = $("text").querySelector(".chosen");
  $("text").scrollTop = chosen ? chosen.offsetTop - 80 : 0;
}

function row(item, label, words, bars, className = "") {
  const date = make("span", "date words" + (label.includes("~") ? " guessed" : ""), label);
  const cells = make("span", "cells", date, make("span", "words", ...words));
  const button = make("button", "row " + className, cells, make("span", "track", ...bars));
  button.title = [...cells.children].map((cell) => cell.textContent).join("  ");
  button.onclick = () => {
    $("charts").querySelector(".chosen")?.classList.remove("chosen");
    button.classList.add("chosen");
    showText(item.document, item.sentences);
  };
  return button;
}

// Each known day takes the same width, so that one old date does not squeeze the rest together.
function makeAxis(whens) {
  const days = [...new Set(whens.flatMap((when) => [when.earliest, when.latest]))].filter(Boolean).sort();
  const index = new Map(days.map((day, n) => [day, n]));
  const width = 100 / (days.length + 2);
  const step = Math.ceil((days.length + 2) / 4);
  const ticks = days.filter((_, n) => n % step === 0 && (n + 1) * width < 80).map((day) => {
    const tick = make("span", "", day);
    tick.style.left = `${(index.get(day) + 1) * width}%`;
    return tick;
  });
  $("axis").replaceChildren(...ticks);
  return ({ earliest, latest, basis }, isThroughout = false) => {
    if (!earliest && !latest) return [];
    const start = earliest ? index.get(earliest) + 1 : 0;
    const end = latest ? index.get(latest) + 2 : days.length + 2;
    const shape = !earliest ? "open-start" : !latest ? "open-end" : earliest === latest || isThroughout ? "" : "range";
    const bar = make("i", `bar ${shape} ${basis === "stated" ? "" : "guessed"}`);
    Object.assign(bar.style, { left: `${start * width}%`, width: `${(end - start) * width}%` });
    return [bar];
  };
}

function eventRow(event, bars) {
  const isUnreal = event.status && event.status !== "happened";
  const who = Array.from(event.who); // A long one would push the event out of sight.
  const words = [who.length > 26 ? who.slice(0, 24).join("") + "\u2026" : event.who, " ", make("b", "", event.text), " ", event.what];
  if (event.where) words.push(make("span", "where", ` \u00b7 ${event.where}`));
  if (isUnreal) words.unshift(make("span", "status", event.status));
  return row(event, event.when.label || "undated", words, bars(event.when), isUnreal ? "unreal" : "");
}

function stayRow(stay, bars) {
  const { arrival, departure } = stay;
  const sure = { earliest: arrival.latest, latest: departure.earliest, basis: "stated" };
  const isSure = sure.earliest && sure.latest && sure.earliest <= sure.latest;
  const drawn = [...bars({ ...arrival, basis: null }), ...bars({ ...departure, basis: null })];
  if (isSure) drawn.push(...bars(sure, true));
  const notes = [arrival.label && `${arrival.earliest ? "from" : "there"} ${arrival.label}`, departure.latest && `until ${departure.label}`];
  const button = row(stay, "", [notes.filter(Boolean).join(" ") || (departure.label ? `until ${departure.label}` : "undated")], drawn, "stay");
  button.querySelector(".date").append(make("span", "where", stay.where));
  button.title = `${stay.where}: ${button.title.trim()}; confidence ${stay.confidence}`;
  return button;
}

function fill(parent, items, render, start = 0) {
  if (!start) parent.replaceChildren(...(items.length ? [] : [make("p", "none", "Nothing to show.")]));
  parent.append(...items.slice(start, start + ROWS_AT_ONCE).map(render));
  const rest = items.length - start - ROWS_AT_ONCE;
  if (rest > 0) {
    const button = make("button", "more", `Show more (${rest} left)`);
    button.onclick = () => {
      button.remove();
      fill(parent, items, render, start + ROWS_AT_ONCE);
    };
    parent.append(button);
  }
}

function readDay(id, padding) {
  const value = $(id).value.trim();
  const isValid = /^(\d{4}(-\d\d){0,2})?$/.test(value);
  $(id).setAttribute("aria-invalid", !isValid);
  return value && isValid ? value + padding.slice(value.length) : null;
}

function refresh() {
  const has = (id, ...texts) => texts.join(" ").toLowerCase().includes($(id).value.trim().toLowerCase());
  const from = readDay("from", "0000-01-01"), to = readDay("to", "9999-12-31");
  const floor = Number($("confidence").value), basis = $("basis").value;
  const fits = (item, whens) => {
    const known = whens.flatMap((when) => [when.earliest, when.latest]).filter(Boolean).sort();
    const isWithin = known.length && (!from || known.at(-1) >= from) && (!to || known[0] <= to);
    return (isWithin || !(from || to)) && (item.confidence ?? 0) >= floor && has("place", item.where)
      && (!basis || whens.some((when) => basis.split(" ").includes(when.basis)));
  };
  const events = data.events.filter((e) => has("person", e.who, e.what) && fits(e, [e.when]));
  const stays = data.stays.filter((s) => has("person", s.who) && fits(s, [s.arrival, s.departure]));
  const bars = makeAxis([...events.map((e) => e.when), ...stays.flatMap((s) => [s.arrival, s.departure])]);
  const lanes = new Map();
  for (const stay of stays) {
    // Across documents only a full name is taken for one person; "she" in two texts is two lanes.
    const key = /^\p{Lu}\S+ \p{Lu}/u.test(stay.who) ? stay.who : `${stay.document} ${stay.person}`;
    lanes.has(key) ? lanes.get(key).push(stay) : lanes.set(key, [stay]);
  }
  const lane = (own) => make("div", "lane", make("b", "words", own[0].who), make("div", "", ...own.map((s) => stayRow(s, bars))));
  fill($("lanes"), [...lanes.values()], lane);
  fill($("events"), events, (event) => eventRow(event, bars));
  $("floor").value = floor;
  $("count").textContent = `${events.length} of ${data.events.length} events, ${stays.length} of ${data.stays.length} stays`;
}

for (const [id, key] of [["people", "who"], ["places", "where"]]) {
  const names = [...new Set(data.stays.map((stay) => stay[key]))].sort().slice(0, 2000);
  $(id).append(...names.map((name) => new Option(name)));
}
data.documents.forEach((doc, n) => $("documents").add(new Option([doc.name, doc.date].filter(Boolean).join(", "), n)));
$("documents").onchange = () => showText(Number($("documents").value));
document.querySelector("header").addEventListener("input", refresh);
refresh();
if (data.documents.length) showText(0);
