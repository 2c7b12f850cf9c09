// Prints the package's index.js: a typed function for each command. The flags come from the program's completions for fish,
// on stdin, so that they are declared in one place.
import { readFileSync } from 'node:fs';

const script = readFileSync(0, 'utf8');
/** @param {string} quoted */
const comment = (quoted) => quoted.replaceAll("'\\''", "'").replaceAll('*/', '*\\/');

console.log("import { runCommand } from './run.js';\n\nexport { run } from './run.js';");
console.log("\n/** @typedef {import('./run.js').Report} Report */");
for (const [, command, summary] of script.matchAll(/__fish_use_subcommand -a (\S+) -d '(.*)'/g)) {
  const type = `${command[0].toUpperCase()}${command.slice(1)}Options`;
  console.log(`\n/**\n * @typedef {object} ${type}`);
  for (const [, flag, isFree, choices, help] of script.matchAll(new RegExp(`_from ${command}' -l (\\S+)( -r)?(?: -x -a '(.*?)')? -d '(.*)'`, 'g'))) {
    if (flag === 'help' || flag === 'format') continue;
    const values = choices ? `'${choices.replaceAll(' ', "' | '")}'` : isFree ? 'string | number | string[]' : 'boolean';
    console.log(` * @property {${values}} [${flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase())}] ${comment(help)}`);
  }
  console.log(` */

/**
 * ${comment(summary)}
 * @param {string | string[]} inputs The command's positional arguments.
 * @param {${type}} [options]
 * @param {import('./run.js').RunSettings} [settings]
 */
export const ${command} = (inputs, options = {}, settings = {}) => runCommand('${command}', inputs, options, settings);`);
}
