// Joins the rig, the view and the panels.
import { Camera } from './camera.js';
import { addLandmarks } from './landmarks.js';
import { addCharts, addFindings, addMeshes, addSliders, byId, element, filterSliders } from './panels.js';
import { Player } from './player.js';
import { Rig, unpack } from './rig.js';
import { decodeImages, View } from './view.js';
import { wrinkleAmounts } from './wrinkles.js';

/** @type {import('./rig.js').PageData} */
const data = JSON.parse(byId('data').textContent ?? '');
const rig = new Rig(data, await unpack(data.packed));
const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('view'));
const context = canvas.getContext('webgl2', { alpha: false });
const wrinkleImages = await Promise.all([data.wrinkles?.maps, data.wrinkles?.masks].map((runs) => decodeImages(rig.buffer, runs ?? [])));
const view = context && new View(context, rig, await decodeImages(rig.buffer, data.images), wrinkleImages);
const camera = new Camera(canvas, data.framing, redraw);

/** The rig that the shapes came from, beside this one. @param {Partial<import('./rig.js').PageData>} parts */
async function addDonor(parts) {
  byId('donor').hidden = false;
  const beside = /** @type {HTMLCanvasElement} */ (document.getElementById('donor-view'));
  camera.followPointers(beside);
  const gl = beside.getContext('webgl2', { alpha: false });
  return gl && new View(gl, new Rig({ ...data, ...parts }, rig.buffer), await decodeImages(rig.buffer, parts.images ?? []));
}

const donor = data.donor && (await addDonor(data.donor));
const pinLandmarks = addLandmarks(data.landmarks, rig, camera, redraw);
const hiddenMeshes = addMeshes(data.draws.map(({ mesh }) => mesh), redraw);

const state = {
  sliders: new Float32Array(data.shapes.length),
  /** Whether the sliders hold a clip's weights, which have passed through the in-betweens already. */
  isFromClip: false,
  /** @type {Float32Array | null} Where the clip left the joints. */
  matrices: null,
  /** @type {import('./rig.js').Finding | null} */
  finding: null,
  isPosed: false,
  isDrawn: true,
};

const player = new Player(data.clips, rig.buffer, () => {
  const { weights, matrices } = rig.sample(player.clip, player.seconds);
  Object.assign(state, { sliders: weights, matrices, isFromClip: true, finding: null });
  repose();
});

function redraw() {
  if (state.isDrawn) requestAnimationFrame(draw);
  state.isDrawn = false;
}

function repose() {
  state.isPosed = false;
  redraw();
}

/** @param {(value: number, shape: number) => number} change */
function setSliders(change) {
  player.pause();
  Object.assign(state, { isFromClip: false, finding: null, sliders: state.sliders.map(change) });
  repose();
}

/** Leaves any clip, and clears the shapes that are not given. @param {Record<string, number>} weights */
function setPose(weights) {
  player.leave();
  state.matrices = null;
  setSliders((_, shape) => weights[shape] ?? 0);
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
  const isClay = byId('clay').checked;
  rig.pose(state.isFromClip ? state.sliders : rig.weightsOf(state.sliders), state.matrices, isClay);
  view?.upload();
  donor?.rig.pose(state.sliders, null, isClay);
  donor?.upload();
  controls.forEach(({ input, output }, s) => {
    input.valueAsNumber = state.sliders[s];
    output.textContent = state.sliders[s].toFixed(2);
  });
  state.isPosed = true;
}

function draw() {
  state.isDrawn = true;
  player.advance();
  if (!state.isPosed) pose();
  const hottest = byId('heat').checked ? rig.travel.reduce((most, travel) => Math.max(most, travel), 1e-9) : 0;
  const amounts = data.wrinkles && byId('wrinkles').checked ? wrinkleAmounts(data.wrinkles, state.sliders) : null;
  const style = { hottest, amounts, withEdges: byId('wireframe').checked, isClay: byId('clay').checked, hidden: hiddenMeshes };
  view?.draw(camera, style);
  donor?.draw(camera, { ...style, hidden: new Set() });
  const legend = hottest > 0 ? `Red is ${(1000 * hottest).toFixed(1)} mm` : (state.finding?.message ?? '');
  byId('status').textContent = view ? legend : 'This browser has no WebGL 2, so the rig cannot be drawn.';

  pinLandmarks();
  byId('handles').hidden = !byId('show-handles').checked || !byId('landmark-dots').hidden || Math.cos(camera.yaw) < 0;
  for (const { shape, vertex, dot } of handles) {
    dot.hidden = controls[shape].row.hidden;
    dot.classList.toggle('moved', state.sliders[shape] > 0);
    camera.pin(dot, rig.positionOf(vertex));
  }
  byId('marker').hidden = !state.finding?.place;
  if (state.finding?.place) camera.pin(byId('marker'), state.finding.place);
}

/** @param {import('./rig.js').Finding} finding */
function showFinding(finding) {
  if (finding.clip === null) {
    setPose(finding.weights);
  } else {
    byId('clip').value = String(finding.clip);
    player.seek(finding.seconds);
  }
  state.finding = finding;
  camera.frame(finding.place ?? data.framing.centre, finding.extent);
}

function addHeading() {
  document.title = `${data.title} - morphkit`;
  byId('title').textContent = data.title;
  byId('path').textContent = data.path === data.title ? '' : data.path;
  byId('verdict').textContent = data.verdict;
  byId('verdict').classList.toggle('error', data.isRejected);
  if (data.index) byId('title').before(element('a', { href: `./${data.index}` }, 'All rigs'));
}

addHeading();
addFindings(data.findings, showFinding);
addCharts(data.charts);
byId('findings-section').hidden = data.findings.length === 0;
byId('landmarks-section').toggleAttribute('open', data.opensOn === 'landmarks' || (data.opensOn === 'findings' && data.shapes.length === 0));
byId('verdict').after(byId(`${data.opensOn}-section`));
byId('wrinkles-label').hidden = !data.wrinkles;
byId('clay').checked = data.isClay;
byId('clay').disabled = data.isClay;
// On a phone they would cover the face.
byId('show-handles').checked = matchMedia('(min-width: 761px)').matches;
byId('search').oninput = () => {
  filterSliders(byId('search').value);
  redraw();
};
byId('reset').onclick = () => setPose({});
byId('frame').onclick = () => camera.frame();
byId('toolbar').onchange = repose;
new ResizeObserver(redraw).observe(canvas);
