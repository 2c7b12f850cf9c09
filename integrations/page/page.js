import { chosenFiles, droppedFiles } from './dropped.js';

/** @typedef {import('./worker.js').Answer} Answer */

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
const RIG = /\.(fbx|glb|gltf|vrm|obj|dae|ply|abc|geo|bgeo(\.sc)?)$/i;
const OUTPUTS = 'morphkit-output';
const PREVIEW = `${OUTPUTS}/preview.html`;
/** The preview is sandboxed, so a drag that starts over it has to be passed on. */
const PASS_DRAGS = "<script>for (const type of ['dragenter', 'dragover', 'drop']) addEventListener(type, (event) => (event.preventDefault(), parent.postMessage('dragging', '*')))</script>";

/** @type {import('./dropped.js').PlacedFile[]} */
let files = [];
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
function run(args, wanted) {
  stop();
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
  const rig = element('rig').value;
  say(`Running ${command} on ${rig}…`);
  for (const id of ['save', 'details', 'invitation']) element(id).hidden = true;
  showPreview();
  const answer = await run([command, ...flags, '--texture-dir', '.', '--root', '.', '--html', PREVIEW, '--', rig], output ? [PREVIEW, output] : [PREVIEW]);
  if (!answer) return;
  const said = answer.said.replaceAll(`${OUTPUTS}/`, '');
  const lines = said.trim().split('\n');
  const headline = lines.find((line) => line.startsWith('morphkit: ')) ?? lines.findLast((line) => /^\S.*( -> |: (accepted|rejected))/.test(line));
  say(headline ?? lines[0], answer.exitCode === 0 ? 'passed' : 'failed');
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

const validate = () => element('rig').value && work('validate', flagFor('profile'));

function chooseRig() {
  steps.clear();
  element('format').value = /\.vrm$/i.test(element('rig').value) ? 'vrm' : 'glb';
  validate();
}

/** @param {'convert' | 'fix' | 'compress'} command */
function write(command) {
  const stem = element('rig').value.replace(/^.*\//, '').replace(RIG, '').replace(/^\.$/, 'rig');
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
async function open(given) {
  const visible = given.filter(({ path }) => !/(^|\/)\./.test(path));
  let rigs = visible.map(({ path }) => path).filter((path) => RIG.test(path)).sort();
  if (rigs.length === 0) return void say('There is no FBX, GLB, VRM or other rig among those files.', 'failed');
  files = visible;
  element('save').hidden = true;
  showPreview();
  if (rigs.length > 1) {
    // Only the program knows which of them make up one shape folder.
    say('Looking for rigs…');
    const answer = await run(['validate', '.', '--select', 'names', '--format', 'json'], []);
    if (!answer) return;
    if (answer.printed) rigs = JSON.parse(answer.printed).files.map((/** @type {{ path: string }} */ { path }) => path.replace(/^\.\/(?=.)/, ''));
  }
  element('rig').replaceChildren(...rigs.map((path) => new Option(path, path)));
  element('rig').parentElement.hidden = rigs.length === 1;
  element('actions').disabled = false;
  chooseRig();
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
element('rig').addEventListener('change', chooseRig);
element('profile').addEventListener('change', () => (steps.clear(), validate()));
element('actions').addEventListener('change', () => (element('save').hidden = true));
element('stop').addEventListener('click', () => (stop(), say('Stopped.')));
for (const button of element('actions').querySelectorAll('button')) button.addEventListener('click', () => write(button.value));
