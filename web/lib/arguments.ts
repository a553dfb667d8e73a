// Turns what callers pass into what the engine takes, and refuses what it could only misread.

import { DropreduceError } from './error.js';
import type { HostFile, Pairs, Query } from './protocol.js';
import type { Input, Inputs, Request } from './types.js';

const isBytes = (value: unknown): value is Blob | Uint8Array =>
  value instanceof Blob || ArrayBuffer.isView(value);

/** Bytes are copied, so that a table does not change with the caller's array. */
const toBlob = (bytes: Blob | Uint8Array) =>
  bytes instanceof Blob ? bytes : new Blob([bytes as Uint8Array<ArrayBuffer>]);

function toHostFile(input: Input, index: number): HostFile {
  if (typeof input === 'string') return { disk: input };
  if (isBytes(input)) {
    const { webkitRelativePath, name } = input as Partial<File>;
    return { path: webkitRelativePath || name || `file${index + 1}`, blob: toBlob(input) };
  }
  if (typeof input?.path === 'string' && isBytes(input.file))
    return { path: input.path, blob: toBlob(input.file) };
  throw new DropreduceError(
    'usage',
    'An input is a File, a Blob, a Uint8Array, { path, file } or, in Node, a path.',
  );
}

export function toHostFiles(inputs: Inputs): HostFile[] {
  const isList = typeof inputs === 'object' && inputs && !isBytes(inputs) && Symbol.iterator in inputs;
  return (isList ? [...inputs] : [inputs]).map(toHostFile);
}

/** The engine reads options and parameters from text, as the command line gives them. */
export function toPairs(values: object | undefined): Pairs {
  const given = Object.entries(values ?? {}).filter(([, value]) => value !== undefined && value !== null);
  return given.map(([key, value]) => [key, String(value)]);
}

export function toQuery(request: Request): Query {
  return 'sql' in request ? { sql: request.sql } : { recipe: [request.recipe, toPairs(request.parameters)] };
}
