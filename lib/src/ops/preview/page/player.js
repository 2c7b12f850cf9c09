// The clock of the chosen clip, and its controls.
import { byId, element } from './panels.js';

/** @import { Clip } from './rig.js' */

export class Player {
  seconds = 0;
  /** Whether the face stands at `seconds`. It does not on opening, or after Reset. */
  #isOnFrame = false;
  /** @type {number | null} While playing: the clock's reading at the clip's start. */
  #startedAt = null;
  /** @type {Map<Clip, HTMLAudioElement>} Those that have been played. */
  #voices = new Map();

  /** @param {Clip[]} clips @param {ArrayBuffer} buffer @param {() => void} onSeek */
  constructor(clips, buffer, onSeek) {
    this.buffer = buffer;
    this.clips = clips;
    this.onSeek = onSeek;
    byId('clips-section').hidden = clips.length === 0;
    byId('clip').append(...clips.map(({ name }, c) => element('option', { value: String(c) }, name)));
    byId('clip').onchange = () => this.seek(0, this.#startedAt !== null);
    byId('time').oninput = () => this.seek(byId('time').valueAsNumber);
    byId('clock').onchange = () => this.seek(byId('clock').valueAsNumber || 0);
    // Else the running clock would write over what is typed.
    byId('clock').onfocus = () => this.pause();
    this.#stepWithKeys(byId('time'), { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 });
    this.#stepWithKeys(byId('clock'), { ArrowDown: -1, ArrowUp: 1 });
    byId('play').onclick = () => this.seek(this.seconds, this.#startedAt === null);
    byId('earlier').onclick = () => this.#step(-1);
    byId('later').onclick = () => this.#step(1);
    if (clips.length > 0) this.#show();
  }

  get clip() {
    return this.clips[Number(byId('clip').value)];
  }

  get #frames() {
    return new Float32Array(this.buffer, ...this.clip.frames);
  }

  /** The nearest to the clock. */
  get #frame() {
    const frames = this.#frames;
    const before = Math.max(0, frames.findLastIndex((time) => time <= this.seconds));
    return before + Number(frames[before + 1] - this.seconds < this.seconds - frames[before]);
  }

  /** @param {number} count */
  #step(count) {
    const frames = this.#frames;
    this.seek(frames[this.#isOnFrame ? Math.max(0, Math.min(this.#frame + count, frames.length - 1)) : 0]);
  }

  /** @param {HTMLElement} control @param {Record<string, number>} counts */
  #stepWithKeys(control, counts) {
    control.onkeydown = (event) => {
      if (!(event.key in counts)) return;
      event.preventDefault();
      this.#step(counts[event.key]);
    };
  }

  /** @param {number} seconds @param {boolean} isPlaying */
  seek(seconds, isPlaying = false) {
    this.seconds = Math.max(0, Math.min(seconds, this.clip.seconds));
    this.#isOnFrame = true;
    this.#setPlaying(isPlaying);
    this.#show();
    this.onSeek();
  }

  pause() {
    this.#setPlaying(false);
  }

  /** For when the face takes a pose that is no part of a clip. */
  leave() {
    this.pause();
    this.seconds = 0;
    this.#isOnFrame = false;
    if (this.clips.length > 0) this.#show();
  }

  /** Moves on to the present moment, if it is playing. */
  advance() {
    if (this.#startedAt === null) return;
    // While a sound plays it keeps the time, so that the two cannot drift apart.
    const voice = this.#voices.get(this.clip);
    if (voice && !voice.paused && !voice.error) {
      this.#startedAt = performance.now() - 1000 * (voice.currentTime - (this.clip.sound?.start ?? 0));
    }
    const elapsed = Math.max(0, performance.now() - this.#startedAt) / 1000;
    this.seconds = elapsed % (this.clip.seconds || 1);
    if (voice && elapsed > this.seconds) this.#setPlaying(true);
    this.#show();
    this.onSeek();
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    this.#startedAt = isPlaying ? performance.now() - 1000 * this.seconds : null;
    byId('play').textContent = isPlaying ? 'Pause' : 'Play';
    for (const voice of this.#voices.values()) voice.pause();
    if (isPlaying) this.#playSound();
  }

  #playSound() {
    const { sound } = this.clip;
    if (!sound) return;
    let voice = this.#voices.get(this.clip);
    if (!voice) {
      const text = atob(sound.base64);
      const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
      voice = new Audio(URL.createObjectURL(new Blob([bytes])));
      voice.onerror = () => (byId('status').textContent = 'This browser cannot play the sound.');
      byId('clips-section').append(voice);
      this.#voices.set(this.clip, voice);
    }
    // Past its end, a sound would start again.
    if (sound.start + this.seconds >= voice.duration) return;
    voice.currentTime = sound.start + this.seconds;
    voice.play().catch(() => {}); // A pause before it has started rejects.
  }

  #show() {
    byId('time').max = String(this.clip.seconds);
    byId('time').valueAsNumber = this.seconds;
    byId('clock').value = this.#isOnFrame ? this.seconds.toFixed(3) : '';
    byId('frame-number').textContent = this.#isOnFrame ? `frame ${this.#frame} at ${this.clip.rate} a second` : 'not started';
  }
}
