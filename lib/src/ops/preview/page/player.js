// The clock of the chosen clip, and its controls.
import { byId, element } from './panels.js';

/** @import { Clip } from './rig.js' */

export class Player {
  seconds = 0;
  /** @type {number | null} While playing: the clock's reading at the clip's start. */
  #startedAt = null;

  /** @param {Clip[]} clips @param {() => void} onSeek */
  constructor(clips, onSeek) {
    this.clips = clips;
    this.onSeek = onSeek;
    byId('clips-section').hidden = clips.length === 0;
    byId('clip').append(...clips.map(({ name }, c) => element('option', { value: String(c) }, name)));
    byId('clip').onchange = () => this.seek(0, this.#startedAt !== null);
    byId('time').oninput = () => this.seek(byId('time').valueAsNumber);
    byId('clock').onchange = () => this.seek(byId('clock').valueAsNumber || 0);
    byId('play').onclick = () => this.seek(this.seconds, this.#startedAt === null);
    byId('earlier').onclick = () => this.seek((this.frame - 1) / this.clip.rate);
    byId('later').onclick = () => this.seek((this.frame + 1) / this.clip.rate);
    if (clips.length > 0) this.#show();
  }

  get clip() {
    return this.clips[Number(byId('clip').value)];
  }

  get frame() {
    return Math.round(this.seconds * this.clip.rate);
  }

  /** @param {number} seconds @param {boolean} isPlaying */
  seek(seconds, isPlaying = false) {
    this.seconds = Math.max(0, Math.min(seconds, this.clip.seconds));
    this.#setPlaying(isPlaying);
    this.#show();
    this.onSeek();
  }

  pause() {
    this.#setPlaying(false);
  }

  /** Moves on to the present moment, if it is playing. */
  advance() {
    if (this.#startedAt === null) return;
    this.seconds = ((performance.now() - this.#startedAt) / 1000) % (this.clip.seconds || 1);
    this.#show();
    this.onSeek();
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    this.#startedAt = isPlaying ? performance.now() - 1000 * this.seconds : null;
    byId('play').textContent = isPlaying ? 'Pause' : 'Play';
  }

  #show() {
    byId('time').max = String(this.clip.seconds);
    byId('time').valueAsNumber = this.seconds;
    byId('clock').value = this.seconds.toFixed(3);
    byId('frame-number').textContent = `frame ${this.frame} at ${this.clip.rate} a second`;
  }
}
