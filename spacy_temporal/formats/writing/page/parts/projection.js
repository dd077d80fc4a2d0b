// Which part of the world the map shows. Longitudes are squeezed to be true at its middle.
import { clamp } from "../core/groups.js";

/** @typedef {{lat: number, lon: number}} Point */

const [MIN_DEGREES, MAX_ZOOM] = [3, 900];

/** `zoom` is in pixels to a degree of latitude. */
export const camera = { lat: 0, lon: 0, zoom: 1, squeeze: 1, width: 1, height: 1 };

/** @param {number} degrees */
function wrapped(degrees) {
  return degrees - 360 * Math.round(degrees / 360);
}

/** @param {Point} point */
export function project({ lat, lon }) {
  const { zoom, squeeze, width, height } = camera;
  return {
    x: width / 2 + wrapped(lon - camera.lon) * zoom * squeeze,
    y: height / 2 - (lat - camera.lat) * zoom,
  };
}

/** The SVG transform for an outline in hundredths of a degree. */
export function outlineTransform() {
  const { lat, lon, zoom, squeeze, width, height } = camera;
  return `translate(${width / 2 - lon * zoom * squeeze} ${height / 2 + lat * zoom}) scale(${(zoom * squeeze) / 100} ${zoom / 100})`;
}

/** @param {number} zoom */
function setZoom(zoom) {
  camera.zoom = clamp(zoom, camera.width / 360 / camera.squeeze, MAX_ZOOM);
}

/** @param {number} dx In pixels. @param {number} dy */
export function panCamera(dx, dy) {
  const limit = Math.max(0, 88 - camera.height / 2 / camera.zoom);
  camera.lon = wrapped(camera.lon - dx / camera.zoom / camera.squeeze);
  camera.lat = clamp(camera.lat + dy / camera.zoom, -limit, limit);
}

/** @param {number} factor @param {number} dx From the middle to the pixel that stays put. @param {number} dy */
export function zoomCamera(factor, dx = 0, dy = 0) {
  panCamera(-dx, -dy);
  setZoom(camera.zoom * factor);
  panCamera(dx, dy);
}

/** Leaves out the widest gap in longitude, so that a Pacific crossing is in one piece. @param {Point[]} points */
export function fitCamera(points) {
  const lons = points.map(({ lon }) => lon).sort((a, b) => a - b);
  const lats = points.map(({ lat }) => lat).sort((a, b) => a - b);
  const gaps = lons.map((lon, n) => lon - (n ? lons[n - 1] : lons[lons.length - 1] - 360));
  const widest = gaps.reduce((best, gap, n) => (gap > gaps[best] ? n : best), 0);
  const [across, down] = [360 - gaps[widest], lats[lats.length - 1] - lats[0]];
  camera.lon = wrapped(lons[widest] + across / 2);
  camera.lat = lats[0] + down / 2;
  camera.squeeze = Math.cos((clamp(Math.abs(camera.lat), 30, 70) * Math.PI) / 180);
  const [width, height] = [
    Math.max(across * camera.squeeze, MIN_DEGREES),
    Math.max(down, MIN_DEGREES),
  ];
  setZoom(0.76 * Math.min(camera.width / width, camera.height / height));
  panCamera(0, 0);
}
