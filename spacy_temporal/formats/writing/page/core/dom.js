// Every element is made here, and text goes in only as text.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

const NUMBERS = new Intl.NumberFormat("en");

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes | string} attributes A string is the class.
 * @param {Child[]} children
 */
function build(node, attributes, children) {
  const all = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (value !== undefined) node.setAttribute(name, String(value));
  }
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes | string} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = "", ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes | string} attributes @param {Child[]} children */
export function svg(tag, attributes = "", ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Element} node @param {Child[]} children */
export function fill(node, ...children) {
  node.replaceChildren();
  build(node, "", children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} label @param {() => void} action @param {Attributes | string} attributes */
export function button(label, action, attributes = "") {
  const node = el("button", attributes, label);
  node.addEventListener("click", () => action());
  return node;
}

/**
 * Makes an element act as a button. Unlike a real one, it wraps and can be copied as prose.
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
 * @param {() => void} action
 */
export function pressable(node, action) {
  node.setAttribute("role", "button");
  node.tabIndex = 0;
  node.onclick = (event) => {
    event.stopPropagation();
    action();
  };
  node.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  };
  return node;
}

/** @param {string} label @param {() => void} action @param {Attributes | string} attributes */
export function link(label, action, attributes = "link") {
  return pressable(el("span", attributes, label), action);
}

/** @param {Child[]} children @param {string} separator */
export function joined(children, separator) {
  return children.filter(Boolean).flatMap((child, n) => (n ? [separator, child] : [child]));
}

/** @param {number} n @param {string} one @param {string} many */
export function counted(n, one, many = `${one}s`) {
  return `${NUMBERS.format(n)} ${n === 1 ? one : many}`;
}

/** @param {string} name @param {string} text @param {string} type */
export function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
