// The lists beside the view. Names from files only ever become text nodes.

/** @import { Chart, Finding, Shape } from './rig.js' */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A name that wraps between its words, so that its Left or Right is never lost. @param {string} name */
const breakable = (name) => element('span', {}, ...name.split(/(?<=[a-z_.])(?=[A-Z])/).flatMap((word) => [word, element('wbr')]));

/**
 * Returns each shape's controls. An in-between has them too, but they are never shown.
 * @param {Shape[]} shapes
 * @param {(shape: number, value: number) => void} onInput
 */
export function addSliders(shapes, onInput) {
  const controls = shapes.map(({ name, meaning }, s) => {
    const input = element('input', { type: 'range', min: '0', max: '1', step: '0.01', value: '0', ariaLabel: name });
    input.oninput = () => onInput(s, input.valueAsNumber);
    const output = element('span');
    return { input, output, row: element('label', { className: 'row', title: meaning && meaning !== name ? `${name} (${meaning})` : name }, breakable(name), input, output) };
  });
  for (const group of ['eyes', 'brows', 'nose', 'cheeks', 'jaw', 'mouth', 'tongue', 'visemes', 'other']) {
    const rows = controls.filter((_, s) => shapes[s].group === group && !shapes[s].isInBetween).map(({ row }) => row);
    if (rows.length > 0) byId('sliders').append(element('section', {}, element('h2', {}, group), ...rows));
  }
  return controls;
}

/** Shows the sliders whose name, standard name or group holds each word of the text. @param {string} text */
export function filterSliders(text) {
  const words = text.toLowerCase().split(/[\s_-]+/);
  for (const section of byId('sliders').querySelectorAll('section')) {
    const rows = [...section.querySelectorAll('label')];
    for (const row of rows) {
      const names = `${row.title} ${section.firstChild?.textContent}`.toLowerCase().replace(/[_-]/g, '');
      row.hidden = !words.every((word) => names.includes(word));
    }
    section.hidden = rows.every((row) => row.hidden);
  }
  byId('no-match').hidden = text === '' || byId('sliders').querySelector('section:not([hidden])') !== null;
}

/** @param {Finding[]} findings @param {(finding: Finding) => void} onChoose */
export function addFindings(findings, onChoose) {
  for (const finding of findings) {
    const { severity, rule, message, remedy } = finding;
    const button = element('button', { type: 'button' }, element('b', { className: severity }, `${severity} ${rule}`), ` ${message}`, element('small', {}, remedy));
    button.onclick = () => {
      document.querySelector('[aria-current]')?.removeAttribute('aria-current');
      button.ariaCurrent = 'true';
      onChoose(finding);
    };
    byId(severity === 'info' ? 'notes' : 'findings').append(element('li', {}, button));
  }
  const notes = byId('notes').childElementCount;
  byId('notes-section').hidden = notes === 0;
  byId('note-count').textContent = notes === 1 ? '1 note' : `${notes} notes`;
}

/** Returns the names of the hidden meshes, which it keeps up to date. @param {string[]} names @param {() => void} onChange */
export function addMeshes(names, onChange) {
  const hidden = new Set(/** @type {string[]} */ ([]));
  for (const name of new Set(names)) {
    const box = element('input', { type: 'checkbox', checked: true });
    box.onchange = () => {
      hidden[box.checked ? 'delete' : 'add'](name);
      onChange();
    };
    byId('meshes').append(element('label', {}, box, ` ${name}`));
  }
  return hidden;
}

/** @param {Chart[]} charts */
export function addCharts(charts) {
  for (const { title, bars = [], lines = [] } of charts) {
    const longest = Math.max(1, ...bars.map(({ value }) => value));
    byId('charts').append(element('h2', {}, title), ...bars.map(({ label, value, text, detail }) => {
      const fill = element('div', { className: 'fill' });
      fill.style.width = `${(100 * value) / longest}%`;
      return element('div', { className: 'row' }, breakable(label), element('div', {}, fill, element('small', {}, detail)), element('span', {}, text));
    }), ...lines.map(({ code, text }) => element('p', {}, ...(code ? [element('code', {}, code)] : []), text)));
  }
}
