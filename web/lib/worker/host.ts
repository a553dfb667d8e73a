// What the engine imports: crate/src/wasm/host.rs declares these.

import type { ErrorCode } from '../error.js';
import { canShareMemory, node } from '../platform.js';
import type { Failure } from '../protocol.js';

export { closeFile, openFile, readFile } from './disk.js';

/** The parts that depend on the worker's role. */
export const role = {
  ring: () => {},
  nextSlice: (_feed: number, _length: number) => new Blob(),
  assets: { dictionary: '', rare: '' },
  ports: [] as MessagePort[],
};

export const ring = () => role.ring();
export const nextSlice = (feed: number, length: number) => role.nextSlice(feed, length);
export const isAlone = () => !canShareMemory();

export const loadDictionary = () => fetchNow(role.assets.dictionary);

/** Blocks, because the engine asks in the middle of a job. */
export function fetchNow(url: string): Uint8Array<ArrayBuffer> {
  if (node) return node.fs.readFileSync(new URL(url));
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.responseType = 'arraybuffer';
  request.send();
  if (request.status !== 200) throw new Error(`${url} answered ${request.status}`);
  return new Uint8Array(request.response);
}

let lastWords: { code: ErrorCode; detail: string } | undefined;

export function dying(code: ErrorCode, detail: string) {
  lastWords = { code, detail };
}

/** Why the engine threw. */
export function causeOfDeath(thrown: unknown): Failure {
  const { code, detail } = lastWords ?? { code: 'internal', detail: describe(thrown) };
  if (code === 'startup') return { code, message: detail };
  const message =
    code === 'memory'
      ? 'This job needs more memory than the engine can have here. Filter earlier, select fewer columns or group by fewer keys; or run it on the dropreduce command line.'
      : `The engine stopped on a fault of its own, and will start again at the next call. Please report this: ${detail}`;
  return { code, message };
}

/** With the top of the stack, which is all that a trap has to show. */
function describe(thrown: unknown) {
  const frames = thrown instanceof Error ? (thrown.stack?.split('\n').slice(1, 6) ?? []) : [];
  return [String(thrown), ...frames].join('\n');
}
