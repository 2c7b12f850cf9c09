import { chosenFiles, droppedFiles, firstChanged } from './dropped.js';
import { headlineOf, inPageTerms } from './wording.js';

/** @typedef {import('./worker.js').Answer} Answer */

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
const RIG = /\.(fbx|glb|gltf|vrm|obj|dae|ply|abc|geo|bgeo(\.sc)?)$/i;
const OUTPUTS = 'morphkit-output';
const FOLDERS = ['--texture-dir', '.', '--root', '.'];
const PREVIEW = `${OUTPUTS}/preview.html`;
/** The preview is sandboxed, so a drag that starts over it has to be passed on. */
const PASS_DRAGS = "<script>for (const type of ['dragenter', 'dragover', 'drop']) addEventListener(type, (event) => (event.preventDefault(), parent.postMessage('dragging', '*')))</script>";

/** @type {import('./dropped.js').PlacedFile[]} */
let files = [];
/** The path of the chosen rig. */
let rig = '';
/** The actions that were taken on this rig. Each result is made from the dropped file, with all of them. @type {Set<string>} */
const steps = new Set();
let worker = new Worker('worker.js');
/** Settles the command that runs, if one does. @type {((answer?: Answer) => void) | undefined} */
let settle;

/** @param {string} text @param {'' | 'passed' | 'failed'} [mood] */
const say = (text, mood = '') => Object.assign(element('status'), { textContent: text, className: mood });

function stop() {
  if (!settle) return;
  worker.terminate();
  worker = new Worker('worker.js');
  settle();
}

/** Gives nothing if it was stopped. @param {string[]} args @param {string[]} wanted @returns {Promise<Answer | undefined>} */
async function run(args, wanted) {
  const changed = await firstChanged(files);
  stop();
  if (changed) return { exitCode: 2, said: `morphkit: ${changed.path} has changed on disk since it was opened. Open or drop it again.`, printed: '', made: {} };
  element('stop').hidden = false;
  return new Promise((resolve) => {
    settle = (answer) => {
      settle = undefined;
      element('stop').hidden = true;
      resolve(answer);
    };
    worker.onmessage = ({ data }) => settle?.(data);
    worker.onerror = () => settle?.({ exitCode: 2, said: 'morphkit: the program could not be loaded; the page needs a web server', printed: '', made: {} });
    worker.postMessage({ args, files, wanted });
  });
}

/** A frame that was hidden gets no layout again, so each result has a new one. @param {string} [html] */
function showPreview(html) {
  element('preview')?.remove();
  if (html === undefined) return;
  const frame = Object.assign(document.createElement('iframe'), { id: 'preview', title: 'The rig and its findings', srcdoc: html + PASS_DRAGS });
  frame.sandbox.add('allow-scripts', 'allow-downloads');
  element('invitation').after(frame);
}

/** Runs a command on the chosen rig, and shows what came of it. @param {string} command @param {string[]} flags @param {string} [output] */
async function work(command, flags, output) {
  say(`Running ${command} on ${rig}…`);
  for (const id of ['save', 'details', 'invitation']) element(id).hidden = true;
  showPreview();
  const answer = await run([command, ...flags, ...FOLDERS, '--html', PREVIEW, '--', rig], output ? [PREVIEW, output] : [PREVIEW]);
  if (!answer) return;
  const said = inPageTerms(answer.said.replaceAll(`${OUTPUTS}/`, ''), element('profile'));
  say(headlineOf(said, answer.made[output ?? '']), answer.exitCode === 0 ? 'passed' : 'failed');
  element('log').textContent = said;
  Object.assign(element('details'), { hidden: false, open: output !== undefined });
  if (output && answer.made[output]) {
    const name = output.slice(OUTPUTS.length + 1);
    URL.revokeObjectURL(element('save').href);
    Object.assign(element('save'), { hidden: false, href: URL.createObjectURL(answer.made[output]), download: name, textContent: `Save ${name}` });
  }
  if (answer.made[PREVIEW]) showPreview(await answer.made[PREVIEW].text());
}

/** @param {string} id */
const flagFor = (id) => (element(id).value ? [`--${id}`, element(id).value] : []);

/** Only a VRM has the licence fields that a VRM needs. FBX cannot be compressed, and only some engines read it. */
function offerFormats() {
  const format = element('format');
  const isPossible = { glb: true, vrm: /\.vrm$/i.test(rig), fbx: 'fbx' in element('engine').selectedOptions[0].dataset };
  for (const option of format.options) option.disabled = !isPossible[/** @type {keyof isPossible} */ (option.value)];
  if (format.selectedOptions[0].disabled) format.value = 'glb';
  element('compress').disabled = format.value === 'fbx';
  if (format.value === 'fbx') steps.delete('compress');
}

/** @param {string} path */
function chooseRig(path) {
  if (path !== rig) element('format').value = /\.vrm$/i.test(path) ? 'vrm' : 'glb';
  rig = path;
  steps.clear();
  offerFormats();
  element('actions').disabled = false;
  work('validate', flagFor('profile'));
}

/** @param {{ path: string, status: string }[]} rigs @param {string} chosen */
function listRigs(rigs, chosen) {
  /** @param {string} tag @param {object} properties */
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const totals = ['accepted', 'rejected', 'failed'].map((word) => `${rigs.filter(({ status }) => status === word).length} ${word}`);
  element('rigs').replaceChildren(make('legend', { textContent: `${rigs.length} rigs: ${totals.join(', ')}` }), ...rigs.map(({ path, status }) => {
    const label = make('label', { className: status === 'accepted' ? 'passed' : 'failed' });
    label.append(make('input', { type: 'radio', name: 'rig', checked: path === chosen, onchange: () => chooseRig(path) }), ` ${path}: ${status}`);
    return label;
  }));
  element('rigs').hidden = rigs.length === 1;
}

/** Checks every rig among the files, and shows one. */
async function survey() {
  const candidates = files.map(({ path }) => path).filter((path) => RIG.test(path));
  element('save').hidden = element('rigs').hidden = element('actions').disabled = true;
  showPreview();
  if (candidates.length === 1) return chooseRig(candidates[0]);
  // Only the program knows which of them make up one shape folder.
  say('Checking every rig…');
  const answer = await run(['validate', '.', ...flagFor('profile'), ...FOLDERS, '--format', 'json'], []);
  if (!answer) return;
  /** @type {{ path: string, accepted?: boolean, error?: string }[]} */
  const reports = JSON.parse(answer.printed || '{}').files ?? [];
  if (reports.length === 0) return void say(headlineOf(answer.said), 'failed');
  const rigs = reports.map(({ path, accepted, error }) => ({ path: path.replace(/^\.\/(?=.)/, ''), status: error ? 'failed' : accepted ? 'accepted' : 'rejected' }));
  const chosen = (rigs.find(({ path }) => path === rig) ?? rigs[0]).path;
  listRigs(rigs, chosen);
  chooseRig(chosen);
}

/** @param {'convert' | 'fix' | 'compress'} command */
function write(command) {
  const stem = rig.replace(/^.*\//, '').replace(RIG, '').replace(/^\.$/, 'rig');
  if (command === 'convert') steps.delete('compress');
  else steps.add(command);
  const output = `${OUTPUTS}/${stem}${steps.has('fix') ? '.fixed' : ''}${steps.has('compress') ? '.min' : ''}.${element('format').value}`;
  /** @type {Record<string, string[]>} */
  const own = {
    fix: [...flagFor('profile'), ...(element('unsafe').checked ? ['--unsafe'] : [])],
    compress: element('textures').checked ? ['--textures', 'auto'] : [],
  };
  // Only convert chains other commands.
  const runner = steps.size > 1 ? 'convert' : command;
  const flags = [...steps].flatMap((step) => [...(step === runner ? [] : [`--${step}`]), ...own[step]]);
  work(runner, [...flags, ...flagFor('engine'), '--output', output], output);
}

/** @param {import('./dropped.js').PlacedFile[]} given */
function open(given) {
  const visible = given.filter(({ path }) => !/(^|\/)\./.test(path));
  if (!visible.some(({ path }) => RIG.test(path))) return void say('There is no FBX, GLB, VRM or other rig among those files.', 'failed');
  files = visible;
  survey();
}

for (const id of ['files', 'folder'])
  element(id).addEventListener('change', () => {
    open(chosenFiles(element(id).files));
    element(id).value = '';
  });
addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
});
addEventListener('message', ({ source }) => source === element('preview')?.contentWindow && document.body.classList.add('dragging'));
addEventListener('pointermove', () => document.body.classList.remove('dragging'));
addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || document.body.classList.remove('dragging'));
addEventListener('drop', (event) => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  if (event.dataTransfer) droppedFiles(event.dataTransfer).then(open, (error) => say(`Those files cannot be read: ${error.message}`, 'failed'));
});
element('profile').addEventListener('change', () => files.length > 0 && survey());
element('actions').addEventListener('change', () => {
  element('save').hidden = true;
  offerFormats();
});
element('stop').addEventListener('click', () => (stop(), say('Stopped.')));
for (const button of element('actions').querySelectorAll('button')) button.addEventListener('click', () => write(button.value));
