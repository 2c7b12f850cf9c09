// Dots that a person places on a head and saves for `morphkit retarget --landmarks`.
import { byId, element } from './panels.js';

/** @import { Camera } from './camera.js' */
/** @import { Landmark, Rig } from './rig.js' */

/**
 * Returns a function that puts the dots where the camera now sees them.
 * @param {Landmark[]} landmarks
 * @param {Rig} rig
 * @param {Camera} camera
 * @param {() => void} onChange
 */
export function addLandmarks(landmarks, rig, camera, onChange) {
  const section = /** @type {HTMLDetailsElement} */ (document.getElementById('landmarks-section'));
  /** @param {Landmark} landmark @param {MouseEvent} event */
  const move = (landmark, event) => {
    landmark.place = rig.frontmost(camera.pointAt(event), camera.axes) ?? landmark.place;
    onChange();
  };
  const entries = landmarks.map((landmark) => {
    const dot = element('div', { className: 'handle', title: landmark.name });
    const choice = element('input', { type: 'radio', name: 'landmark' });
    const state = element('small');
    dot.onpointerdown = (start) => {
      dot.setPointerCapture(start.pointerId);
      choice.checked = true;
      dot.onpointermove = (event) => move(landmark, event);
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
    move(landmarks[chosen], event);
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
      if (landmark.place) camera.pin(dot, landmark.place);
    }
  };
}
