// Files and folders in Node. Each of the pool's threads reads straight into the engine's memory.

import { DropreduceError } from '../error.js';
import { node } from '../platform.js';

export interface DiskFile {
  path: string;
  size: number;
  disk: { path: string; modified: number };
}

function modules() {
  if (!node)
    throw new DropreduceError('usage', 'A browser cannot open a path. Pass a File, Blob or Uint8Array.');
  return node;
}

/** A file, or the files under a folder in name order. */
export function listFiles(path: string, ancestors: string[] = []): DiskFile[] {
  const { fs, path: paths } = modules();
  const status = fs.statSync(path);
  if (status.isFile()) {
    const disk = { path: paths.resolve(path), modified: status.mtimeMs };
    return [{ path: path.replaceAll(paths.sep, '/'), size: status.size, disk }];
  }
  if (!status.isDirectory()) throw new Error(`${path} is neither a file nor a folder`);
  const real = fs.realpathSync(path);
  if (ancestors.includes(real)) throw new Error(`${path} links to a folder that holds it`);
  const names = fs.readdirSync(path).sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  return names.flatMap((name) => listFiles(paths.join(path, name), [...ancestors, real]));
}

export function openFile(path: string, size: number, modified: number): number {
  const { fs } = modules();
  const status = fs.statSync(path);
  if (status.size !== size || status.mtimeMs !== modified) {
    throw new Error('it has changed since it was added, so add it again');
  }
  return fs.openSync(path, 'r');
}

export function readFile(file: number, position: number, into: Uint8Array): number {
  return modules().fs.readSync(file, into, 0, into.length, position);
}

export function closeFile(file: number) {
  modules().fs.closeSync(file);
}
