// Takes the place of wasm-bindgen-rayon's own worker helper, which has no error path and does not run in Node.

import type { wbg_rayon_PoolBuilder } from '#engine';
import { spawn, type Thread } from '../platform.js';
import { role } from './host.js';
import { post } from './parent.js';

/** Firefox collects a worker that nothing refers to, even while it runs. */
const pool: { thread: Thread; ready: Promise<unknown> }[] = [];

/** Firefox can deadlock if a worker starts a second child while the first is still loading. */
const ONE_AT_A_TIME = globalThis.navigator?.userAgent.includes('Firefox');

export async function spawnPool(workerUrl: string, threads: number) {
  while (pool.length < threads) {
    const heard = new EventTarget();
    const hear = (type: string) => new Promise((resolve) => heard.addEventListener(type, resolve));
    const thread = spawn(workerUrl, (message) => {
      if (message.type === 'ring') role.ring();
      else if (message.type === 'died') post(message);
      else heard.dispatchEvent(new Event(message.type));
    });
    pool.push({ thread, ready: hear('ready') });
    if (ONE_AT_A_TIME) await hear('loaded');
  }
}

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
