import { createAnalyzer } from './analyzer.js';
import { DropreduceError } from './error.js';
import { canShareMemory, node } from './platform.js';
import { Session } from './session.js';
import type { Analyzer, OpenOptions } from './types.js';

export { DropreduceError, type ErrorCode, type Span } from './error.js';
export type * from './recipe-types.js';
export type * from './types.js';

/** Past this, a browser cannot read files fast enough to keep the threads busy. */
const MOST_DEFAULT_THREADS = 16;
const MOST_THREADS = 64;

/** Starts the engine on workers of its own. */
export async function open(options: OpenOptions = {}): Promise<Analyzer> {
  const cores = node?.os.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
  const {
    threads: wanted = Math.min(cores, MOST_DEFAULT_THREADS),
    timezone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC',
    memoryLimit,
  } = options;
  if (!Number.isInteger(wanted) || wanted < 1 || wanted > MOST_THREADS) {
    throw new DropreduceError('usage', `threads is a whole number from 1 to ${MOST_THREADS}, not ${wanted}.`);
  }
  if (memoryLimit !== undefined && !(memoryLimit >= 1)) {
    throw new DropreduceError('usage', `memoryLimit is a number of bytes, not ${memoryLimit}.`);
  }
  const threads = canShareMemory() ? wanted : 1;
  const session = new Session({ threads, timezone, memoryLimit: memoryLimit && Math.floor(memoryLimit) });
  await session.enqueue({}, async () => {});
  return createAnalyzer(session, threads);
}
