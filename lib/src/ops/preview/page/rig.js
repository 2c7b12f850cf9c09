// The page's data, and posing it.

/**
 * @typedef {[number, number, number]} Vec3
 * @typedef {[number, number]} Run a byte offset into the packed data, and a count
 * @typedef {{ name: string, meaning: string, group: string, scale: number, steps: Run, deltas: Run, turns: Run,
 *   handle: number | null, stops: [number, number | null][] | null, isInBetween: boolean }} Shape
 * @typedef {{ name: string, seconds: number, rate: number, frames: Run, times: Run, weights: Run, matrices: Run,
 *   sound?: { base64: string, start: number } }} Clip
 * @typedef {{ rule: string, severity: string, message: string, remedy: string, weights: Record<string, number>,
 *   place: Vec3 | null, extent: number, clip: number | null, seconds: number }} Finding
 * @typedef {{ factor: number[], image: number, wrap: [number, number], isBlended: boolean, cutoff: number, isDoubleSided: boolean,
 *   isUnlit: boolean }} Surface
 * @typedef {{ mesh: string, material: number, first: number, count: number, colour: number[], isEyeball: boolean,
 *   surface: Surface | null }} Draw
 * @typedef {{ title: string, bars?: { label: string, value: number, text: string, detail: string }[],
 *   lines?: { code?: string, text: string }[] }} Chart
 * @typedef {{ name: string, place: Vec3 | null }} Landmark
 * @typedef {{ centre: Vec3, extent: number, up: Vec3, forward: Vec3 }} Framing
 * @typedef {{ title: string, path: string, index: string, verdict: string, isRejected: boolean, isClay: boolean,
 *   opensOn: string, packed: string, positions: Run, normals: Run, ballDirections: Run, tints: Run, uvs: Run, isSkin: Run,
 *   points: Run, triangles: Run, draws: Draw[], images: Run[], drivers: Run, shares: Run, framing: Framing,
 *   shapes: Shape[], clips: Clip[], findings: Finding[], charts: Chart[], landmarks: Landmark[],
 *   wrinkles: import('./wrinkles.js').Wrinkles | null, donor: Partial<PageData> | null }} PageData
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
    this.restNormals = new Float32Array(buffer, ...data.normals);
    this.isSkin = new Uint8Array(buffer, ...data.isSkin);
    this.points = new Uint32Array(buffer, ...data.points);
    this.triangles = new Uint32Array(buffer, ...data.triangles);
    this.drivers = new Uint16Array(buffer, ...data.drivers);
    this.shares = new Float32Array(buffer, ...data.shares);
    this.shapes = data.shapes.map(({ steps, deltas, turns }) => {
      let vertex = 0;
      const vertices = new Uint32Array(buffer, ...steps).map((step) => (vertex += step));
      return { vertices, deltas: new Int16Array(buffer, ...deltas), turns: new Int8Array(buffer, ...turns) };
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
    const times = new Float32Array(this.buffer, ...clip.times);
    const first = Math.max(0, times.findLastIndex((time) => time <= seconds));
    const next = Math.min(first + 1, times.length - 1);
    const share = next > first ? Math.max(0, seconds - times[first]) / (times[next] - times[first]) : 0;
    /** @param {Run} run */
    const blend = (run) => {
      const all = new Float32Array(this.buffer, ...run);
      const width = all.length / times.length;
      return all.slice(first * width, (first + 1) * width).map((x, i) => x + share * (all[next * width + i] - x));
    };
    return { weights: blend(clip.weights), matrices: blend(clip.matrices) };
  }

  /**
   * @param {Float32Array} weights
   * @param {Float32Array | null} matrices twelve numbers a driver, by columns
   * @param {boolean} isClay whether the surface gives all normals, and not only those that the file lacks
   */
  pose(weights, matrices, isClay) {
    const TURN_STEPS = 63;
    const { positions, normals, rest } = this;
    positions.set(rest);
    normals.set(this.restNormals);
    weights.forEach((weight, s) => {
      if (weight === 0) return;
      const { vertices, deltas, turns } = this.shapes[s];
      const factor = weight * this.data.shapes[s].scale;
      for (let i = 0; i < deltas.length; i++) {
        const at = 3 * vertices[Math.floor(i / 3)] + (i % 3);
        positions[at] += factor * deltas[i];
        if (turns.length > 0) normals[at] += (weight * turns[i]) / TURN_STEPS;
      }
    });
    for (let v = 0; v < this.travel.length; v++) {
      const [x, y, z] = [positions[3 * v] - rest[3 * v], positions[3 * v + 1] - rest[3 * v + 1], positions[3 * v + 2] - rest[3 * v + 2]];
      this.travel[v] = Math.sqrt(x * x + y * y + z * z);
    }
    if (matrices?.length) {
      this.#skin(positions, matrices, 1);
      this.#skin(normals, matrices, 0);
    }
    if (isClay) normals.fill(0);
    if (normals.some((_, i) => i % 3 === 0 && this.#lacksNormal(i))) this.#shade();
  }

  /** @param {number} at the index of its first number */
  #lacksNormal(at) {
    return this.normals[at] === 0 && this.normals[at + 1] === 0 && this.normals[at + 2] === 0;
  }

  /** @param {Float32Array} values @param {Float32Array} m @param {number} w one for points, zero for directions */
  #skin(values, m, w) {
    const { drivers, shares } = this;
    for (let v = 0; v < this.travel.length; v++) {
      const [x, y, z] = [values[3 * v], values[3 * v + 1], values[3 * v + 2]];
      for (let slot = 4 * v; slot < 4 * v + 4; slot++) {
        const at = 12 * drivers[slot];
        for (let k = 0; shares[slot] > 0 && k < 3; k++) {
          const moved = m[at + k] * x + m[at + 3 + k] * y + m[at + 6 + k] * z + m[at + 9 + k] * w;
          values[3 * v + k] += shares[slot] * (moved - (k === 0 ? x : k === 1 ? y : z));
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
    points.forEach((point, v) => this.#lacksNormal(3 * v) && normals.set(sums.subarray(3 * point, 3 * point + 3), 3 * v));
  }
}
