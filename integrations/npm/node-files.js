// Shows the program the machine's files. Its paths are POSIX ones, so on Windows C:\rigs is /C:/rigs.
import { existsSync, realpathSync, renameSync } from 'node:fs';
import { relative } from 'node:path';

const isWindows = process.platform === 'win32';

/** Also for an argument that may hold a path, such as --output=C:\rigs. @param {string} text */
export const toProgramPath = (text) =>
  isWindows ? text.replaceAll('\\', '/').replace(/^(--[a-z-]+=)?([a-z]):\//i, (_, flag = '', drive) => `${flag}/${drive.toUpperCase()}:/`) : text;

/** @param {string} path */
export const toHostPath = (path) => (isWindows ? path.replace(/^\/([A-Z]:)\/?/, '$1/') : path);

/** @param {string} path */
export function realPath(path) {
  if (isWindows && !/^\/[A-Z]:\/./.test(path)) return undefined;
  try {
    const real = realpathSync.native(toHostPath(path));
    // A mapped drive's real name is a share, which the program cannot reach.
    const drive = toHostPath(path).slice(0, 2);
    return toProgramPath(real.startsWith('\\\\') ? `${drive}/${relative(realpathSync.native(`${drive}/`), real)}` : real);
  } catch {
    return undefined;
  }
}

/** Where Emscripten's NODEFS departs from POSIX in ways that could cost a user a file. @param {import('./instance.js').FileSystem} files @param {number} umask */
function mend(files, umask) {
  const { NODEFS } = files.filesystems;
  // It would remove the old file first.
  NODEFS.node_ops.rename = (/** @type {{ name: string }} */ node, /** @type {object} */ folder, /** @type {string} */ name) => {
    NODEFS.tryFSOperation(() => renameSync(NODEFS.realPath(node), `${NODEFS.realPath(folder)}/${name}`));
    node.name = name;
  };
  // It would deny that a device or a pipe exists.
  NODEFS.createNode = (/** @type {unknown[]} */ ...facts) => Object.assign(files.createNode(...facts), { node_ops: NODEFS.node_ops, stream_ops: NODEFS.stream_ops });
  // It would let anyone write to a new file.
  const { open } = files;
  files.open = (/** @type {string} */ path, /** @type {number} */ flags, mode = 0o666) => open(path, flags, mode & ~umask);
}

/** @param {import('./instance.js').FileSystem} files @param {number} umask */
export function mount(files, umask) {
  mend(files, umask);
  const { NODEFS } = files.filesystems;
  files.root = null;
  if (isWindows) {
    const root = files.mount(files.filesystems.MEMFS, {}, '/');
    for (const drive of [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].filter((letter) => existsSync(`${letter}:/`))) {
      files.mkdir(`/${drive}:`);
      files.mount(NODEFS, { root: `${drive}:/` }, `/${drive}:`);
    }
    // What is written outside the drives would live in memory, and be lost.
    root.node_ops = { ...root.node_ops, mknod: undefined };
  } else {
    files.mount(NODEFS, { root: '/' }, '/');
  }
  // The system checks them itself, and knows who the user is.
  files.ignorePermissions = true;
  files.chdir(toProgramPath(process.cwd()));
}
