/**
 * Files each item under every key that it has.
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => (K | undefined)[]} keysOf
 */
export function grouped(items, keysOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (key === undefined) continue;
      const group = groups.get(key);
      if (!group) groups.set(key, [item]);
      else if (group.at(-1) !== item) group.push(item);
    }
  }
  return groups;
}

/** @template {{id: string}} T @param {T[]} items */
export function indexed(items) {
  return new Map(items.map((item) => [item.id, item]));
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/**
 * Returns a function that works its answer out once for each object.
 * @template {object} K
 * @template V
 * @param {(key: K) => V} work
 * @returns {(key: K) => V}
 */
export function remembered(work) {
  const known = new WeakMap();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key);
  };
}
