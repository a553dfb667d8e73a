// Takes the place of wasm-bindgen-rayon's own worker helper, which has no error path and does not run in Node.

import instantiate, { type wbg_rayon_PoolBuilder, wbg_rayon_start_worker } from '#engine';
import { role } from './host.js';

/** Deeply nested queries recurse, and nothing guards the end of a wasm thread's stack. */
const STACK_BYTES = 4 << 20;

const nextMessage = (port: MessagePort) =>
  new Promise<MessageEvent>((resolve) => {
    port.onmessage = resolve;
  });

/** The coordinator's side. A thread's first message says that it is ready, and each later one is a ring. */
export async function startWorkers(
  _module: unknown,
  memory: WebAssembly.Memory,
  builder: wbg_rayon_PoolBuilder,
) {
  const enlist = async (port: MessagePort) => {
    port.postMessage({ memory, receiver: builder.receiver() });
    await nextMessage(port);
    port.onmessage = role.ring;
  };
  await Promise.all(role.ports.map(enlist));
  builder.build();
}

/** A thread's side. Gives the function that works for the pool until the worker is ended. */
export async function join(module: WebAssembly.Module, port: MessagePort) {
  const { memory, receiver } = (await nextMessage(port)).data;
  await instantiate({ module_or_path: module, memory, thread_stack_size: STACK_BYTES });
  role.ring = () => port.postMessage(null);
  return () => {
    role.ring();
    wbg_rayon_start_worker(receiver);
  };
}
