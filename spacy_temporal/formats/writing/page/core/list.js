// Long lists are drawn a chunk at a time, as they come near the screen, and whole for print.
import { el } from "./dom.js";

/** @type {WeakMap<Element, () => void>} */
const drawers = new WeakMap();
/** @type {WeakMap<Element, IntersectionObserver>} */
const observers = new WeakMap();

/** @param {Element | null | undefined} chunk */
export function drawChunk(chunk) {
  if (chunk?.classList.contains("waiting")) drawers.get(chunk)?.();
}

/** @param {Element} pane */
export function drawAll(pane) {
  pane.querySelectorAll(".waiting").forEach(drawChunk);
}

/** @param {HTMLElement} pane */
export function clearPane(pane) {
  observers.get(pane)?.disconnect();
  pane.replaceChildren();
}

/** @param {HTMLElement} pane */
function observerOf(pane) {
  const observer =
    observers.get(pane) ??
    new IntersectionObserver(
      (seen) => {
        for (const { isIntersecting, target } of seen) if (isIntersecting) drawChunk(target);
      },
      { root: pane, rootMargin: "50%" },
    );
  observers.set(pane, observer);
  return observer;
}

/**
 * Adds a list to a scrolling pane, and returns a function that draws the item at an index.
 * @template T
 * @param {HTMLElement} pane
 * @param {T[]} items
 * @param {(item: T, index: number) => Node} draw
 * @param {{height?: number, size?: number}} options An item's likely height, and a chunk's items.
 */
export function appendList(pane, items, draw, { height = 70, size = 16 } = {}) {
  const observer = observerOf(pane);
  const chunks = Array.from({ length: Math.ceil(items.length / size) }, (_, n) => {
    const own = items.slice(n * size, (n + 1) * size);
    const chunk = el("div", { class: "chunk waiting", style: `--height:${own.length * height}px` });
    drawers.set(chunk, () => {
      observer.unobserve(chunk);
      chunk.classList.remove("waiting");
      chunk.append(...own.map((item, at) => draw(item, n * size + at)));
    });
    observer.observe(chunk);
    return chunk;
  });
  pane.append(...chunks);
  drawChunk(chunks[0]);
  // Its neighbours are drawn too, or they would move it as they took their real height.
  return (/** @type {number} */ index) => {
    if (index < 0) return;
    for (const step of [-1, 0, 1]) drawChunk(chunks[Math.floor(index / size) + step]);
  };
}

/** Scrolls only the pane, since `scrollIntoView` would move a notebook too. @param {HTMLElement} pane @param {Element | null} node */
export function scrollTo(pane, node) {
  if (!node) return;
  const [outer, inner] = [pane.getBoundingClientRect(), node.getBoundingClientRect()];
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  pane.scrollTop += inner.top - outer.top - Math.max(8, (outer.height - inner.height) / 3);
}
