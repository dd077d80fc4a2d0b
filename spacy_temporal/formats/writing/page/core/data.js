/** @import { Data } from "./types.ts" */
import { byId } from "./dom.js";

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent);

/** A notebook's frame has no address of its own and no storage. */
export const isFramed = location.protocol === "about:";
