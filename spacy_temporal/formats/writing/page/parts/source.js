// The document's text beside the view. Each mark in it leads back to a row.
/** @import { Passage, Text } from "../core/types.ts" */
import { chosenPassage, goTo } from "../core/actions.js";
import { data } from "../core/data.js";
import { readPeriod, sayDays } from "../core/dates.js";
import { button, byId, el, fill, joined, pressable } from "../core/dom.js";
import { clamp, grouped } from "../core/groups.js";
import { appendList, clearPane, scrollTo } from "../core/list.js";
import { currentId, model, nameOf } from "../core/model.js";
import { state, update } from "../core/state.js";
import { explained } from "./labels.js";

const MAX_BLOCK = 4000;

/** @typedef {{start: number, end: number, marks: Text["marks"], node?: HTMLElement}} Block */

const pane = byId("text");
const picker = el(
  "select",
  { "aria-label": "Document shown" },
  ...data.documents.map(({ name }) => el("option", "", name)),
);
const about = el("p", "facts");

/** @type {Passage} */
let passage = { document: -1, start: 0, end: 0 };
/** @type {Block[]} */
let blocks = [];
/** @type {(index: number) => void} */
let reveal;

/** @param {number} offset */
function blockAt(offset) {
  let [low, high] = [0, blocks.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (blocks[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Cuts a text into paragraphs, and an endless paragraph at a line or a space. @param {Text} document */
function cutBlocks({ text, marks }) {
  blocks = [];
  for (let start = 0; start < text.length; ) {
    const rest = text.slice(start, start + MAX_BLOCK);
    const found = /\n\s*\n/.exec(rest);
    const cut =
      rest.length < MAX_BLOCK ? 0 : rest.lastIndexOf("\n") + 1 || rest.lastIndexOf(" ") + 1;
    const end = start + (found ? found.index + found[0].length : cut || rest.length);
    blocks.push({ start, end, marks: [] });
    start = end;
  }
  for (const [n, own] of grouped(marks, ([start, end]) => [blockAt(start), blockAt(end - 1)]))
    blocks[n].marks = own;
}

/** @param {Text["marks"][number]} mark @param {string} words */
function marked([start, end, given, look], words) {
  const id = currentId(given);
  const item = model.entries.get(id) ?? model.stays.get(id);
  const title = !item
    ? nameOf(id)
    : "text" in item
      ? item.text
      : `${nameOf(item.person)}: ${item.place}`;
  const { document } = passage;
  const sentence = [...(item?.sources ?? []), ...(item?.copies ?? [])].find(
    (source) => source.document === document && source.start <= start && end <= source.end,
  );
  const node = el("span", { class: `mark ${look}`, title }, words);
  return pressable(node, () => goTo(id, sentence ?? { document, start, end }));
}

/** @param {Block} block */
function drawBlock(block) {
  const { start, end, marks } = block;
  const { text } = data.documents[passage.document];
  const owners = new Int32Array(end - start).fill(-1);
  for (const [n, [from, to]] of marks.entries())
    owners.fill(n, Math.max(from - start, 0), to - start);
  /** @param {number} from @param {number} to */
  function runs(from, to) {
    const nodes = [];
    for (let at = from, next = from; at < to; at = next) {
      while (next < to && owners[next - start] === owners[at - start]) next++;
      const [mark, words] = [marks[owners[at - start]], text.slice(at, next)];
      nodes.push(mark && words.trim() ? marked(mark, words) : words);
    }
    return nodes;
  }
  const [from, to] = [passage.start, passage.end].map((offset) => clamp(offset, start, end));
  block.node ??= el("p");
  fill(
    block.node,
    ...runs(start, from),
    from < to && el("mark", "chosen", ...runs(from, to)),
    ...runs(Math.max(from, to), end),
  );
  return block.node;
}

/** @param {Text} document */
function drawDocument(document) {
  const days = readPeriod(document.date ?? "");
  picker.selectedIndex = passage.document;
  fill(about, ...joined([document.title, document.author, days && sayDays(days)], " · "));
  cutBlocks(document);
  clearPane(pane);
  pane.scrollTop = 0;
  const height = 30 + (0.4 * document.text.length) / Math.max(blocks.length, 1);
  reveal = appendList(pane, blocks, drawBlock, { height, size: 6 });
}

export function drawSource() {
  const last = passage;
  passage = chosenPassage();
  const document = data.documents[passage.document];
  if (!document || JSON.stringify(last) === JSON.stringify(passage)) return;
  if (last.document !== passage.document) drawDocument(document);
  else {
    for (const { start, end } of [last, passage]) {
      for (const block of blocks.slice(blockAt(start), blockAt(end) + 1))
        if (block.node) drawBlock(block);
    }
  }
  reveal(blockAt(passage.start));
}

export function scrollToPassage() {
  if (state.at) scrollTo(pane, pane.querySelector(".chosen"));
}

/** @param {() => void} close */
export function setUpSource(close) {
  picker.addEventListener("change", () =>
    update({ item: "", at: `${picker.selectedIndex}.0.0` }, false),
  );
  byId("source").prepend(button("Close the source", close, { id: "close" }));
  byId("heading").append(picker, about);
  const looks = {
    entry: "entry",
    minor: "minor entry",
    stay: "stay",
    time: "date",
    person: "person",
    place: "place",
  };
  byId("key").append(
    ...Object.entries(looks).map(([look, label]) =>
      explained(el("span", `mark ${look}`, label), ""),
    ),
  );
}
