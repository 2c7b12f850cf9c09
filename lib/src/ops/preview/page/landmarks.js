// Dots that a person places on a head and saves for `morphkit retarget --landmarks`.
import { byId, element } from './panels.js';
import { draggedTo, nearestAnchor, placeOf, skinAt } from './picking.js';

/** @import { Camera } from './camera.js' */
/** @import { Anchor } from './picking.js' */
/** @import { Landmark, Rig, Vec3 } from './rig.js' */

/** @type {Record<string, string>} */
const TWIN_WORDS = { upper: 'lower', lower: 'upper', Upper: 'Lower', Lower: 'Upper' };

/**
 * Returns a function that puts the dots where the camera now sees them.
 * @param {Landmark[]} landmarks
 * @param {Rig} rig
 * @param {Camera} camera
 * @param {() => void} onChange
 */
export function addLandmarks(landmarks, rig, camera, onChange) {
  const section = /** @type {HTMLDetailsElement} */ (document.getElementById('landmarks-section'));
  /** @type {Map<Landmark, Anchor>} A landmark's own place is always that at rest. */
  const anchors = new Map();
  /** @param {Landmark} landmark @param {Anchor | null} anchor */
  const move = (landmark, anchor) => {
    if (!anchor) return;
    anchors.set(landmark, anchor);
    landmark.place = placeOf(anchor, rig.rest);
    onChange();
  };
  /** @param {Landmark} landmark */
  const posedPlace = (landmark) => {
    const place = /** @type {Vec3} */ (landmark.place);
    // Shut lips and lids share a place, so each is sought a little toward its own side.
    const { up, extent } = camera.home;
    const lean = (Number(/upper/i.test(landmark.name)) - Number(/lower/i.test(landmark.name))) * (extent / 150);
    const anchor = anchors.get(landmark) ?? nearestAnchor(rig, rig.rest, /** @type {Vec3} */ (place.map((x, k) => x + lean * up[k])));
    anchors.set(landmark, anchor);
    const [posed, resting] = [placeOf(anchor, rig.positions), placeOf(anchor, rig.rest)];
    return /** @type {Vec3} */ (place.map((x, k) => x + posed[k] - resting[k]));
  };
  /** On shut lips and lids two dots would lie on each other, so each stands off to its own side. @param {Landmark} landmark */
  const standOffPx = (landmark) => {
    const CLEAR_PX = 11;
    const twinName = landmark.name.replace(/upper|lower|Upper|Lower/, (word) => TWIN_WORDS[word]);
    const twin = landmarks.find(({ name, place }) => name === twinName && name !== landmark.name && place);
    if (!twin) return 0;
    const [[x, y], [twinX, twinY]] = [landmark, twin].map((each) => camera.pixelOf(posedPlace(each)));
    const side = /upper/i.test(landmark.name) ? -1 : 1;
    return Math.hypot(x - twinX, y - twinY) < CLEAR_PX ? (side * (CLEAR_PX - side * (y - twinY))) / 2 : 0;
  };
  const entries = landmarks.map((landmark) => {
    const dot = element('div', { className: 'handle', title: landmark.name });
    const choice = element('input', { type: 'radio', name: 'landmark' });
    const state = element('small');
    dot.onpointerdown = (start) => {
      dot.setPointerCapture(start.pointerId);
      choice.checked = true;
      const { left, top } = camera.canvas.getBoundingClientRect();
      const [fromX, fromY] = camera.pixelOf(posedPlace(landmark));
      dot.onpointermove = ({ x, y }) => {
        const pointer = camera.pointAt({ x: left + fromX + x - start.x, y: top + fromY + y - start.y });
        move(landmark, draggedTo(rig, posedPlace(landmark), pointer, camera.axes));
      };
    };
    dot.onlostpointercapture = () => (dot.onpointermove = null);
    choice.onchange = onChange;
    byId('landmark-dots').append(dot);
    byId('landmarks').append(element('label', {}, choice, ` ${landmark.name} `, state));
    return { landmark, dot, choice, state };
  });
  entries[0].choice.checked = true;

  camera.canvas.ondblclick = (event) => {
    const chosen = entries.findIndex(({ choice }) => choice.checked);
    if (!section.open) return;
    move(landmarks[chosen], skinAt(rig, camera.pointAt(event), camera.axes).anchor);
    const next = entries.find(({ landmark }, i) => i >= chosen && landmark.place === null);
    if (next) next.choice.checked = true;
  };
  byId('save-landmarks').onclick = () => {
    const placed = Object.fromEntries(landmarks.flatMap(({ name, place }) => (place ? [[name, place]] : [])));
    const text = `${JSON.stringify({ version: 1, landmarks: placed }, null, 2)}\n`;
    element('a', { download: 'landmarks.json', href: `data:application/json,${encodeURIComponent(text)}` }).click();
  };
  section.ontoggle = onChange;

  return () => {
    byId('landmark-dots').hidden = !section.open;
    for (const { landmark, dot, choice, state } of entries) {
      dot.hidden = landmark.place === null;
      dot.classList.toggle('moved', choice.checked);
      state.textContent = landmark.place ? '' : 'not placed';
      if (landmark.place && section.open) camera.pin(dot, posedPlace(landmark), standOffPx(landmark));
    }
  };
}
