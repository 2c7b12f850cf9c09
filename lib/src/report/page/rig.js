// The page's data, and posing it.

/**
 * @typedef {[number, number, number]} Vec3
 * @typedef {[number, number]} Run a byte offset into the packed data, and a count
 * @typedef {{ name: string, group: string, scale: number, steps: Run, deltas: Run, handle: number | null,
 *   stops: [number, number | null][] | null, isInBetween: boolean }} Shape
 * @typedef {{ name: string, seconds: number, frames: number, weights: Run, matrices: Run }} Clip
 * @typedef {{ rule: string, severity: string, message: string, remedy: string, shapes: number[], place: Vec3 | null }} Finding
 * @typedef {{ title: string, bars: { label: string, value: number, text: string }[] }} Chart
 * @typedef {{ name: string, place: Vec3 | null }} Landmark
 * @typedef {{ centre: Vec3, extent: number, up: Vec3, forward: Vec3 }} Framing
 * @typedef {{ title: string, verdict: string, packed: string, positions: Run, colours: Run, points: Run,
 *   triangles: Run, opaqueCorners: number, drivers: Run, shares: Run, framing: Framing,
 *   shapes: Shape[], clips: Clip[], findings: Finding[], charts: Chart[], landmarks: Landmark[],
 *   donor: Partial<PageData> | null }} PageData
 */

/** @param {string} base64 */
export async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
}

export class Rig {
  /** @param {PageData} data @param {ArrayBuffer} buffer */
  constructor(data, buffer) {
    this.data = data;
    this.buffer = buffer;
    this.rest = new Float32Array(buffer, ...data.positions);
    this.colours = new Uint8Array(buffer, ...data.colours);
    this.points = new Uint32Array(buffer, ...data.points);
    this.triangles = new Uint32Array(buffer, ...data.triangles);
    this.drivers = new Uint16Array(buffer, ...data.drivers);
    this.shares = new Float32Array(buffer, ...data.shares);
    this.shapes = data.shapes.map(({ steps, deltas }) => {
      let vertex = 0;
      return { vertices: new Uint32Array(buffer, ...steps).map((step) => (vertex += step)), deltas: new Int16Array(buffer, ...deltas) };
    });
    this.positions = this.rest.slice();
    this.normals = new Float32Array(this.rest.length);
    /** How far the shapes move each vertex, in metres. */
    this.travel = new Float32Array(this.points.length);
  }

  /** @param {number} shape @param {number} vertex @returns {Vec3} */
  deltaAt(shape, vertex) {
    const { vertices, deltas } = this.shapes[shape];
    const at = 3 * vertices.indexOf(vertex);
    const { scale } = this.data.shapes[shape];
    return [scale * deltas[at], scale * deltas[at + 1], scale * deltas[at + 2]];
  }

  /** @param {number} vertex @returns {Vec3} */
  positionOf(vertex) {
    return [this.positions[3 * vertex], this.positions[3 * vertex + 1], this.positions[3 * vertex + 2]];
  }

  /**
   * The place on the resting surface that hides all others on the line of sight through a point.
   * @param {Vec3} point
   * @param {{ right: Vec3, up: Vec3, toward: Vec3 }} axes
   */
  frontmost(point, { right, up, toward }) {
    const { rest, triangles } = this;
    const [xs, ys, zs] = [right, up, toward].map((axis) =>
      this.travel.map((_, v) => axis.reduce((sum, share, k) => sum + share * (rest[3 * v + k] - point[k]), 0)));
    let front = -Infinity;
    for (let t = 0; t < triangles.length; t += 3) {
      const [a, b, c] = triangles.subarray(t, t + 3);
      const [u, v, w] = [xs[b] * ys[c] - xs[c] * ys[b], xs[c] * ys[a] - xs[a] * ys[c], xs[a] * ys[b] - xs[b] * ys[a]];
      const whole = u + v + w;
      if (u / whole >= 0 && v / whole >= 0 && w / whole >= 0) front = Math.max(front, (u * zs[a] + v * zs[b] + w * zs[c]) / whole);
    }
    return Number.isFinite(front) ? /** @type {Vec3} */ (point.map((x, k) => x + front * toward[k])) : null;
  }

  /** Slider values as target weights, passing through in-betweens. @param {Float32Array} sliders */
  weightsOf(sliders) {
    const weights = sliders.slice();
    this.data.shapes.forEach(({ stops }, main) => {
      if (!stops) return;
      for (const [, shape] of stops) if (shape !== null) weights[shape] = 0;
      const found = stops.findIndex(([at], i) => i > 0 && at >= sliders[main]);
      const upper = found < 0 ? stops.length - 1 : found;
      const [[from, lowShape], [to, highShape]] = [stops[upper - 1], stops[upper]];
      const share = (sliders[main] - from) / (to - from);
      if (lowShape !== null) weights[lowShape] = 1 - share;
      if (highShape !== null) weights[highShape] = share;
    });
    return weights;
  }

  /** A clip's weights and driver matrices at a time. @param {Clip} clip @param {number} seconds */
  sample(clip, seconds) {
    const frame = clip.seconds > 0 ? Math.min(seconds / clip.seconds, 1) * (clip.frames - 1) : 0;
    const [first, next] = [Math.floor(frame), Math.ceil(frame)];
    /** @param {Run} run */
    const blend = (run) => {
      const all = new Float32Array(this.buffer, ...run);
      const width = all.length / clip.frames;
      return all.slice(first * width, (first + 1) * width).map((x, i) => x + (frame - first) * (all[next * width + i] - x));
    };
    return { weights: blend(clip.weights), matrices: blend(clip.matrices) };
  }

  /** @param {Float32Array} weights @param {Float32Array | null} matrices twelve numbers a driver, by columns */
  pose(weights, matrices) {
    const { positions, rest } = this;
    positions.set(rest);
    weights.forEach((weight, s) => {
      if (weight === 0) return;
      const { vertices, deltas } = this.shapes[s];
      const factor = weight * this.data.shapes[s].scale;
      for (let i = 0; i < vertices.length; i++)
        for (let k = 0; k < 3; k++) positions[3 * vertices[i] + k] += factor * deltas[3 * i + k];
    });
    for (let v = 0; v < this.travel.length; v++) {
      const [x, y, z] = [positions[3 * v] - rest[3 * v], positions[3 * v + 1] - rest[3 * v + 1], positions[3 * v + 2] - rest[3 * v + 2]];
      this.travel[v] = Math.sqrt(x * x + y * y + z * z);
    }
    if (matrices?.length) this.#skin(matrices);
    this.#shade();
  }

  /** @param {Float32Array} m */
  #skin(m) {
    const { positions, drivers, shares } = this;
    for (let v = 0; v < this.travel.length; v++) {
      const [x, y, z] = this.positionOf(v);
      for (let slot = 4 * v; slot < 4 * v + 4; slot++) {
        const at = 12 * drivers[slot];
        for (let k = 0; shares[slot] > 0 && k < 3; k++) {
          const moved = m[at + k] * x + m[at + 3 + k] * y + m[at + 6 + k] * z + m[at + 9 + k];
          positions[3 * v + k] += shares[slot] * (moved - (k === 0 ? x : k === 1 ? y : z));
        }
      }
    }
  }

  /** Smooth normals, summed for each point so that seams do not show. The shader gives them unit length. */
  #shade() {
    const { positions: p, triangles, points, normals } = this;
    const sums = new Float32Array(normals.length);
    for (let t = 0; t < triangles.length; t += 3) {
      const [a, b, c] = [3 * triangles[t], 3 * triangles[t + 1], 3 * triangles[t + 2]];
      for (let k = 0; k < 3; k++) {
        const [i, j] = [(k + 1) % 3, (k + 2) % 3];
        const area = (p[b + i] - p[a + i]) * (p[c + j] - p[a + j]) - (p[b + j] - p[a + j]) * (p[c + i] - p[a + i]);
        for (let corner = t; corner < t + 3; corner++) sums[3 * points[triangles[corner]] + k] += area;
      }
    }
    for (let i = 0; i < normals.length; i++) normals[i] = sums[3 * points[Math.floor(i / 3)] + (i % 3)];
  }
}
