// An orthographic camera that orbits the face.

/** @import { Framing, Vec3 } from './rig.js' */

/** @param {Vec3} a @param {Vec3} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Vec3} a @param {Vec3} b @returns {Vec3} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {Vec3} a @param {number} s @param {Vec3} b @param {number} t @returns {Vec3} */
const mix = (a, s, b, t) => [a[0] * s + b[0] * t, a[1] * s + b[1] * t, a[2] * s + b[2] * t];

export class Camera {
  /** @param {HTMLCanvasElement} canvas @param {Framing} home @param {() => void} onChange */
  constructor(canvas, home, onChange) {
    this.canvas = canvas;
    this.home = home;
    this.onChange = onChange;
    this.centre = home.centre;
    this.extent = home.extent;
    this.yaw = 0;
    this.pitch = 0;
    this.followPointers(canvas);
    this.#followKeys();
  }

  /** Looks from the front. @param {Vec3} centre @param {number} extent the length that fits across */
  frame(centre = this.home.centre, extent = this.home.extent) {
    Object.assign(this, { centre, extent, yaw: 0, pitch: 0 });
    this.onChange();
  }

  get axes() {
    const { up, forward } = this.home;
    const level = mix(forward, Math.cos(this.yaw), cross(up, forward), Math.sin(this.yaw));
    const toward = mix(level, Math.cos(this.pitch), up, Math.sin(this.pitch));
    const right = cross(up, level);
    return { right, up: cross(toward, right), toward };
  }

  get pixelsPerMetre() {
    return Math.min(this.canvas.clientWidth, this.canvas.clientHeight) / this.extent;
  }

  /** @param {Vec3} vector @returns {[number, number]} in CSS pixels, rightward and downward */
  onScreen(vector) {
    const { right, up } = this.axes;
    return [dot(vector, right) * this.pixelsPerMetre, -dot(vector, up) * this.pixelsPerMetre];
  }

  /** @param {Vec3} point @returns {[number, number]} in CSS pixels from the canvas's corner */
  pixelOf(point) {
    const [x, y] = this.onScreen(mix(point, 1, this.centre, -1));
    return [x + this.canvas.clientWidth / 2, y + this.canvas.clientHeight / 2];
  }

  /** @param {HTMLElement} element @param {Vec3} point @param {number} lower by so many pixels */
  pin(element, point, lower = 0) {
    const [x, y] = this.pixelOf(point);
    element.style.transform = `translate(${x}px, ${y + lower}px)`;
  }

  /** A point on the line of sight under the pointer. @param {{ x: number, y: number }} event */
  pointAt(event) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const offset = mix(this.axes.right, event.x - left - width / 2, this.axes.up, top + height / 2 - event.y);
    return mix(this.centre, 1, offset, 1 / this.pixelsPerMetre);
  }

  /** @param {number} x @param {number} y in pixels @param {boolean} isPan */
  #drag(x, y, isPan) {
    const RADIANS_A_PIXEL = 0.008;
    if (isPan) {
      this.centre = mix(this.centre, 1, mix(this.axes.right, -x, this.axes.up, y), 1 / this.pixelsPerMetre);
    } else {
      this.yaw -= x * RADIANS_A_PIXEL;
      this.pitch = Math.max(-1.5, Math.min(1.5, this.pitch + y * RADIANS_A_PIXEL));
    }
    this.onChange();
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.extent = Math.max(this.home.extent / 50, Math.min(this.home.extent * 50, this.extent * factor));
    this.onChange();
  }

  /** @param {HTMLCanvasElement} canvas */
  followPointers(canvas) {
    /** @type {Map<number, PointerEvent>} */
    const down = new Map();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      down.set(event.pointerId, event);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => down.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const last = down.get(event.pointerId);
      if (!last) return;
      const other = [...down.values()].find(({ pointerId }) => pointerId !== event.pointerId);
      if (other) this.#zoom(Math.hypot(last.x - other.x, last.y - other.y) / (Math.hypot(event.x - other.x, event.y - other.y) || 1));
      this.#drag((event.x - last.x) / down.size, (event.y - last.y) / down.size, Boolean(other) || event.shiftKey || event.buttons > 1);
      down.set(event.pointerId, event);
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(event.deltaY / 600));
    };
  }

  #followKeys() {
    /** @type {Record<string, [number, number]>} */
    const arrows = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };
    this.canvas.onkeydown = (event) => {
      if (event.key in arrows) this.#drag(...arrows[event.key], event.shiftKey);
      else if ('+=-'.includes(event.key) && !event.ctrlKey && !event.metaKey) this.#zoom(event.key === '-' ? 1.2 : 1 / 1.2);
      else if (event.key === 'Home') this.frame();
      else return;
      event.preventDefault();
    };
  }
}
