/** @typedef {{ path: string, text: string }} Piece A file is the pieces of one path, which come in a row. */

const LINES_PER_PIECE = 8192;

/** @returns {Generator<Piece>} */
export function* lines(path, count, line) {
  for (let first = 0; first < count; first += LINES_PER_PIECE) {
    let text = '';
    for (let row = first; row < Math.min(first + LINES_PER_PIECE, count); row++) text += `${line(row)}\n`;
    yield { path, text };
  }
}

/**
 * @param {Iterable<Piece>} pieces
 * @returns {{ path: string, file: Blob }[]}
 */
export function toFiles(pieces) {
  const files = new Map();
  for (const { path, text } of pieces) files.set(path, new Blob([files.get(path) ?? '', text]));
  return Array.from(files, ([path, file]) => ({ path, file }));
}
