// A part of the page is one stop for Tab, however much it holds. The arrows move within it.
import { drawChunk } from "./list.js";

const CONTROLS = "button:enabled, [role=button]";

/** @param {Element} part */
function controlsOf(part) {
  return /** @type {HTMLElement[]} */ ([...part.querySelectorAll(CONTROLS)]);
}

/** @param {Element} control */
function rowOf(control) {
  return control.closest("[data-row]") ?? control;
}

/** @param {HTMLElement} part @param {HTMLElement} from @param {string} key */
function destination(part, from, key) {
  const chunk = from.closest(".chunk");
  if (key === "End") drawChunk([...part.querySelectorAll(".chunk")].at(-1));
  [chunk?.previousElementSibling, chunk?.nextElementSibling].forEach(drawChunk);
  const controls = controlsOf(part);
  const at = controls.indexOf(from);
  /** @param {HTMLElement} control */
  const isInOtherRow = (control) => rowOf(control) !== rowOf(from);
  /** @param {HTMLElement | undefined} control */
  const rowStart = (control) => control && controls.find((each) => rowOf(each) === rowOf(control));
  /** @type {Record<string, () => HTMLElement | undefined>} */
  const moves = {
    ArrowRight: () => controls[at + 1],
    ArrowLeft: () => controls[at - 1],
    ArrowDown: () => controls.slice(at + 1).find(isInOtherRow),
    ArrowUp: () => rowStart(controls.slice(0, Math.max(at, 0)).findLast(isInOtherRow)),
    Home: () => controls[0],
    End: () => rowStart(controls.at(-1)),
  };
  return moves[key]();
}

/** @param {HTMLElement} part */
export function makeOneTabStop(part) {
  /** @type {Element | null} */
  let lastUsed = null;
  function settle() {
    const controls = controlsOf(part);
    const stop =
      controls.find((control) => control === lastUsed) ??
      controls.find((control) => control.closest("[aria-current], .chosen")) ??
      controls[0];
    for (const control of controls) {
      const index = control === stop ? 0 : -1;
      if (control.tabIndex !== index) control.tabIndex = index;
    }
    // With nothing to press in it, the part itself takes the keys, so that it can be scrolled.
    part.tabIndex = !stop && part.classList.contains("pane") ? 0 : -1;
  }
  new MutationObserver(settle).observe(part, { childList: true, subtree: true });
  part.addEventListener("focusin", () => {
    lastUsed = document.activeElement;
    settle();
  });
  part.addEventListener("keydown", (event) => {
    const from = /** @type {HTMLElement} */ (event.target);
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
    if (!isPlain || !from.matches(CONTROLS) || !/^(Arrow|Home$|End$)/.test(event.key)) return;
    event.preventDefault();
    destination(part, from, event.key)?.focus();
  });
  settle();
}

/** @param {Element} part */
export function focusIn(part) {
  const controls = [...(part.matches(CONTROLS) ? [part] : []), ...controlsOf(part)];
  const stop = controls.find((control) => control.getAttribute("tabindex") === "0");
  /** @type {HTMLElement} */ (stop ?? controls[0] ?? part).focus({ preventScroll: true });
}

/** If redrawing removes the control that has the keys, its successor takes them. @param {() => void} redraw */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  const part =
    before?.closest("section, #tools") ??
    (before?.closest("#notice") && document.getElementById("view"));
  redraw();
  if (!part || before?.isConnected || document.activeElement !== document.body) return;
  const twin = controlsOf(part).find((control) => control.textContent === before?.textContent);
  focusIn(twin ?? part);
}
