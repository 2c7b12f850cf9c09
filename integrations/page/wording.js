// Puts what the program says in the page's terms.

/** The program advises flags, and the page has controls. @param {string} said @param {HTMLSelectElement} profiles */
export function inPageTerms(said, profiles) {
  return said
    .replaceAll('`morphkit fix --unsafe`', 'Fix, with "the sculpting too" ticked,')
    .replaceAll('`morphkit fix`', 'Fix')
    .replaceAll('`morphkit retarget --missing`', "The command line's `retarget`")
    .replace(/`compress --engine (\S+) --textures auto`/g, 'Compress for $1, with "textures too" ticked')
    .replace(/`compress --engine (\S+)`/g, 'Compress for $1')
    .replaceAll('--textures auto', 'ticking "textures too"')
    .replaceAll('with --engine', 'under "For"')
    .replaceAll('name that folder with --texture-dir', 'drop a folder that holds both them and the rig')
    .replaceAll('--texture-dir names a folder to search', 'drop a folder that holds both it and the rig')
    .replace(/use --profile ([\w-]+)/g, (advice, name) => {
      const option = [...profiles.options].find(({ value }) => value === name);
      return option ? `choose "${option.text}" under "Needs"` : advice;
    });
}

/** @param {number} bytes */
const sizeText = (bytes) => (bytes < 999_500 ? `${Number((bytes / 1e3).toPrecision(3))} KB` : `${Number((bytes / 1e6).toPrecision(3))} MB`);

/** One line: the error, or else the file that was made, its repairs and size, and the verdict. @param {string} said @param {Blob} [made] */
export function headlineOf(said, made) {
  const lines = said.trim().split('\n');
  const error = lines.find((line) => line.startsWith('morphkit: '));
  const verdictLine = lines.findLast((line) => /^\S.*: (accepted|rejected)/.test(line));
  const madeLine = lines.find((line) => /^\S.* -> /.test(line));
  if (error || !made || !madeLine) return error ?? verdictLine ?? madeLine ?? lines[0];
  const repairs = /: (\d+ repairs?)/.exec(madeLine)?.slice(1) ?? [];
  const verdict = /: ((?:accepted|rejected).*)/.exec(verdictLine ?? '')?.slice(1) ?? [];
  return [`${madeLine.replace(/( -> .*?): .*/, '$1')}: ${[...repairs, sizeText(made.size)].join(', ')}`, ...verdict].join('; ');
}
