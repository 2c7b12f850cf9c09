import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/**
 * @typedef {{ cwd?: string, signal?: AbortSignal }} RunSettings
 *
 * @typedef {object} Finding
 * @property {string} rule
 * @property {'error' | 'warning' | 'info'} severity
 * @property {string} message
 *
 * @typedef {object} FileFacts
 * @property {string} path
 * @property {{ kind: 'info' | 'warning' | 'loss', code: string, message: string }[]} notes
 * @property {string} [error] Why this file failed.
 * @property {string} [error_code]
 * @property {string} [output]
 * @property {Finding[]} [findings]
 *
 * @typedef {object} Report What `--format json` prints, and the exit code.
 * @property {0 | 1 | 2} exitCode 1 for findings or a missed limit, 2 if a file failed.
 * @property {number} schema
 * @property {(FileFacts & Record<string, any>)[]} files With the keys that the command's page of the manual lists.
 */

/**
 * Runs a command line in a process of its own, which leaves the caller's event loop free.
 * @param {string[]} args @param {RunSettings} [settings]
 * @returns {Promise<{ exitCode: number, stdout: string, stderr: string }>}
 */
export const run = (args, settings = {}) =>
  new Promise((resolve, reject) => {
    execFile(process.execPath, [fileURLToPath(new URL('cli.js', import.meta.url)), ...args], { ...settings, maxBuffer: Infinity }, (error, stdout, stderr) => {
      const exitCode = error ? error.code : 0;
      if (typeof exitCode === 'number') resolve({ exitCode, stdout, stderr });
      else reject(error);
    });
  });

/**
 * Rejects if the run cannot start, as with a wrong option. The error's `code` is then the report's `error_code`.
 * @param {string} command @param {string | string[]} inputs @param {object} options @param {RunSettings} [settings]
 * @returns {Promise<Report>}
 */
export async function runCommand(command, inputs, options, settings) {
  const flags = Object.entries(options).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}=${value}`));
  const words = [inputs].flat();
  const { exitCode, stdout, stderr } = await run([command, ...flags, '--format=json', ...(words.length ? ['--', ...words] : [])], settings);
  const report = stdout ? JSON.parse(stdout) : { error: stderr.trim(), error_code: 'invalid-options' };
  if (report.error !== undefined) throw Object.assign(new Error(report.error), { code: report.error_code });
  return { ...report, exitCode };
}
