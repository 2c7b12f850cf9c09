// Places on the skin, which stay with it in any pose.

/** @import { Rig, Vec3 } from './rig.js' */
/** @typedef {{ right: Vec3, up: Vec3, toward: Vec3 }} Axes */
/** @typedef {[number, number][]} Anchor vertices, each with its share */

/** @param {Anchor} anchor @param {Float32Array} positions */
export const placeOf = (anchor, positions) =>
  /** @type {Vec3} */ ([0, 1, 2].map((k) => anchor.reduce((sum, [v, share]) => sum + share * positions[3 * v + k], 0)));

/** @param {Rig} rig @param {Float32Array} positions @param {Vec3} point @returns {Anchor} */
export function nearestAnchor(rig, positions, point) {
  let [nearest, least] = [0, Infinity];
  rig.triangles.forEach((v, corner) => {
    if (Math.abs(positions[3 * v + 1] - point[1]) > 2 * least) return;
    // A little way into its triangle, which tells apart two vertices that share a place.
    const [b, c] = [1, 2].map((step) => rig.triangles[corner - (corner % 3) + ((corner + step) % 3)]);
    const distance = Math.hypot(...placeOf([[v, 0.9], [b, 0.05], [c, 0.05]], positions).map((x, k) => x - point[k]));
    if (rig.isSkin[v] && distance < least) [nearest, least] = [v, distance];
  });
  return [[nearest, 1]];
}

/** The posed skin that is in front on the line of sight through a point, and how far before the point. @param {Rig} rig @param {Vec3} point @param {Axes} axes */
export function skinAt({ positions, triangles, isSkin, travel }, point, { right, up, toward }) {
  const [xs, ys, zs] = [right, up, toward].map((axis) =>
    travel.map((_, v) => axis.reduce((sum, share, k) => sum + share * (positions[3 * v + k] - point[k]), 0)));
  /** @type {{ anchor: Anchor | null, height: number }} */
  let front = { anchor: null, height: -Infinity };
  for (let t = 0; t < triangles.length; t += 3) {
    const [a, b, c] = triangles.subarray(t, t + 3);
    const areas = [xs[b] * ys[c] - xs[c] * ys[b], xs[c] * ys[a] - xs[a] * ys[c], xs[a] * ys[b] - xs[b] * ys[a]];
    const [u, v, w] = areas.map((area) => area / (areas[0] + areas[1] + areas[2]));
    const height = u * zs[a] + v * zs[b] + w * zs[c];
    if (isSkin[a] && u >= 0 && v >= 0 && w >= 0 && height > front.height) front = { anchor: [[a, u], [b, v], [c, w]], height };
  }
  return front;
}

/**
 * Where a place that is now at `from` goes when it is dragged under the pointer. It does not fall through an
 * opening, such as that between the lips, but waits on the rim.
 * @param {Rig} rig @param {Vec3} from @param {Vec3} pointer @param {Axes} axes
 */
export function draggedTo(rig, from, pointer, axes) {
  const STEEPEST_SLOPE = 3;
  const rise = axes.toward.reduce((sum, share, k) => sum + share * (from[k] - pointer[k]), 0);
  const level = /** @type {Vec3} */ (pointer.map((x, k) => x + rise * axes.toward[k]));
  const { anchor, height } = skinAt(rig, level, axes);
  const deepest = STEEPEST_SLOPE * Math.hypot(...level.map((x, k) => x - from[k])) + rig.data.framing.extent / 200;
  return anchor && height > -deepest ? anchor : nearestAnchor(rig, rig.positions, level);
}
