// Takes the place of wasm-bindgen-rayon's own worker helper, which has no error path and does not run in Node.

import type { wbg_rayon_PoolBuilder } from '#engine';
import type { Thread } from '../platform.js';
import { role } from './host.js';

/** Spawned by the coordinator. Firefox collects a worker that nothing refers to, even while it runs. */
export const pool: { thread: Thread; ready: Promise<void> }[] = [];

export async function startWorkers(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  builder: wbg_rayon_PoolBuilder,
) {
  const { dictionaryUrl } = role;
  for (const { thread } of pool) {
    thread.post({ type: 'compute', module, memory, receiver: builder.receiver(), dictionaryUrl });
  }
  await Promise.all(pool.map(({ ready }) => ready));
  builder.build();
}
