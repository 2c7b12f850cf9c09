// Joins the rig, the view and the panels.
import { Camera } from './camera.js';
import { addLandmarks } from './landmarks.js';
import { addCharts, addFindings, addSliders, byId, element, filterSliders } from './panels.js';
import { Rig, unpack } from './rig.js';
import { View } from './view.js';

/** @type {import('./rig.js').PageData} */
const data = JSON.parse(byId('data').textContent ?? '');
const rig = new Rig(data, await unpack(data.packed));
const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('view'));
const context = canvas.getContext('webgl2', { alpha: false });
const view = context && new View(context, rig);
const camera = new Camera(canvas, data.framing, redraw);

/** The rig that the shapes came from, beside this one. @param {Partial<import('./rig.js').PageData>} parts */
function addDonor(parts) {
  byId('donor').hidden = false;
  const beside = /** @type {HTMLCanvasElement} */ (document.getElementById('donor-view'));
  camera.followPointers(beside);
  const gl = beside.getContext('webgl2', { alpha: false });
  return gl && new View(gl, new Rig({ ...data, ...parts }, rig.buffer));
}

const donor = data.donor && addDonor(data.donor);
const pinLandmarks = addLandmarks(data.landmarks, rig, camera, redraw);

const state = {
  sliders: new Float32Array(data.shapes.length),
  /** @type {number | null} The time in the chosen clip, while it sets the pose. */
  seconds: null,
  /** @type {number | null} While playing: the clock's reading at the clip's start. */
  startedAt: null,
  /** @type {import('./rig.js').Vec3 | null} */
  marked: null,
  isPosed: false,
  isDrawn: true,
};

const chosenClip = () => data.clips[Number(byId('clip').value)];

function redraw() {
  if (state.isDrawn) requestAnimationFrame(draw);
  state.isDrawn = false;
}

function repose() {
  state.isPosed = false;
  redraw();
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  state.startedAt = isPlaying ? performance.now() - 1000 * (state.seconds ?? 0) : null;
  byId('play').textContent = isPlaying ? 'Pause' : 'Play';
}

/** @param {(value: number, shape: number) => number} change */
function setSliders(change) {
  setPlaying(false);
  Object.assign(state, { seconds: null, marked: null, sliders: state.sliders.map(change) });
  repose();
}

/** @param {number} shape @param {number} value */
const setSlider = (shape, value) => setSliders((old, s) => (s === shape ? value : old));
const controls = addSliders(data.shapes, setSlider);

/** A dot on the face. Dragging it the way that its vertex moves raises the shape. @param {number} shape @param {number} vertex */
function addHandle(shape, vertex) {
  const SHORTEST_DRAG_PX = 60;
  const dot = element('div', { className: 'handle', title: data.shapes[shape].name });
  dot.onpointerdown = (start) => {
    dot.setPointerCapture(start.pointerId);
    const [x, y] = camera.onScreen(rig.deltaAt(shape, vertex));
    const reach = Math.hypot(x, y);
    // A shape that moves toward the viewer is dragged downward.
    const [unitX, unitY] = reach > 3 ? [x / reach, y / reach] : [0, 1];
    const before = state.sliders[shape];
    dot.onpointermove = (event) => {
      const along = (event.x - start.x) * unitX + (event.y - start.y) * unitY;
      setSlider(shape, Math.max(0, Math.min(1, before + along / Math.max(reach, SHORTEST_DRAG_PX))));
    };
  };
  dot.onlostpointercapture = () => (dot.onpointermove = null);
  dot.ondblclick = () => setSlider(shape, 0);
  byId('handles').append(dot);
  return { shape, vertex, dot };
}

const handles = data.shapes.flatMap(({ handle }, shape) => (handle === null ? [] : [addHandle(shape, handle)]));

function pose() {
  const played = state.seconds === null ? null : rig.sample(chosenClip(), state.seconds);
  if (played) state.sliders = played.weights;
  rig.pose(played?.weights ?? rig.weightsOf(state.sliders), played?.matrices ?? null);
  view?.upload();
  donor?.rig.pose(state.sliders, null);
  donor?.upload();
  controls.forEach(({ input, output }, s) => {
    input.valueAsNumber = state.sliders[s];
    output.textContent = state.sliders[s].toFixed(2);
  });
  byId('time').valueAsNumber = state.seconds ?? 0;
  byId('clock').textContent = `${(state.seconds ?? 0).toFixed(2)} s`;
  state.isPosed = true;
}

function draw() {
  state.isDrawn = true;
  if (state.startedAt !== null) {
    state.seconds = ((performance.now() - state.startedAt) / 1000) % (chosenClip().seconds || 1);
    repose();
  }
  if (!state.isPosed) pose();
  const hottest = byId('heat').checked ? rig.travel.reduce((most, travel) => Math.max(most, travel), 1e-9) : 0;
  for (const each of [view, donor]) each?.draw(camera, hottest, byId('wireframe').checked);
  const legend = hottest > 0 ? `Red is ${(1000 * hottest).toFixed(1)} mm` : '';
  byId('status').textContent = view ? legend : 'This browser has no WebGL 2, so the rig cannot be drawn.';

  pinLandmarks();
  byId('handles').hidden = !byId('show-handles').checked || !byId('landmark-dots').hidden || Math.cos(camera.yaw) < 0 || state.marked !== null;
  for (const { shape, vertex, dot } of handles) {
    dot.hidden = controls[shape].row.hidden;
    dot.classList.toggle('moved', state.sliders[shape] > 0);
    camera.pin(dot, rig.positionOf(vertex));
  }
  byId('marker').hidden = state.marked === null;
  if (state.marked) camera.pin(byId('marker'), state.marked);
}

function addClipControls() {
  byId('clips-section').hidden = data.clips.length === 0;
  byId('clip').append(...data.clips.map(({ name }, c) => element('option', { value: String(c) }, name)));
  byId('time').max = String(chosenClip()?.seconds ?? 0);
  /** @param {number} seconds @param {boolean} isPlaying */
  const seek = (seconds, isPlaying) => {
    Object.assign(state, { seconds, marked: null });
    byId('time').max = String(chosenClip().seconds);
    setPlaying(isPlaying);
    repose();
  };
  byId('clip').onchange = () => seek(0, state.startedAt !== null);
  byId('time').oninput = () => seek(byId('time').valueAsNumber, false);
  byId('play').onclick = () => seek(state.seconds ?? 0, state.startedAt === null);
}

document.title = `${data.title} - morphkit`;
byId('title').textContent = data.title;
byId('verdict').textContent = data.verdict;
addFindings(data.findings, ({ shapes, place }) => {
  const CLOSE_UP = 0.4;
  setSliders((_, shape) => Number(shapes.includes(shape)));
  state.marked = place;
  if (place) camera.frame(place, CLOSE_UP * data.framing.extent);
  else camera.frame();
});
addClipControls();
byId('landmarks-section').toggleAttribute('open', data.shapes.length === 0);
addCharts(data.charts);
byId('search').oninput = () => {
  filterSliders(byId('search').value);
  redraw();
};
byId('reset').onclick = () => setSliders(() => 0);
byId('frame').onclick = () => camera.frame();
byId('toolbar').onchange = redraw;
new ResizeObserver(redraw).observe(canvas);
