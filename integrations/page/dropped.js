/** @typedef {{ path: string, file: Blob }} PlacedFile */

/** @param {FileSystemEntry} entry @returns {Promise<PlacedFile[]>} */
async function filesUnder(entry) {
  if (entry.isFile)
    return [{ path: entry.fullPath.slice(1), file: await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)) }];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A folder's entries come a hundred at a time.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length > 0;)
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  return files;
}

/** @param {Iterable<File>} files @returns {PlacedFile[]} */
export const chosenFiles = (files) => [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/** The two ends of each file, as they first were. @type {WeakMap<Blob, string>} */
const firstEnds = new WeakMap();

/**
 * A file that changes after it was chosen cannot be trusted: Chromium refuses it and blames permissions, and Firefox cuts it to its old size.
 * @param {PlacedFile[]} files
 */
export async function firstChanged(files) {
  const END_BYTES = 1024;
  const changes = await Promise.all(files.map(async ({ file }) => {
    const ends = await Promise.all([file.slice(0, END_BYTES), file.slice(-END_BYTES)].map(async (end) => new Uint8Array(await end.arrayBuffer())))
      .then(String, () => null);
    if (ends !== null && !firstEnds.has(file)) firstEnds.set(file, ends);
    return ends !== firstEnds.get(file);
  }));
  return files.find((_, i) => changes[i]);
}

/** Call it before the drop's event ends. @param {DataTransfer} transfer */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length > 0 ? (await Promise.all(entries.map(filesUnder))).flat() : chosenFiles(transfer.files);
}
