// The one script that every worker runs.

import instantiate, { wbg_rayon_start_worker } from '#engine';
import type { Failure, ToWorker } from '../protocol.js';
import { coordinate, obey, refusal } from './coordinator.js';
import { causeOfDeath, role } from './host.js';
import { catchAll, listen, post } from './parent.js';

/** Deeply nested queries recurse, and nothing guards the end of a wasm thread's stack. */
const STACK_BYTES = 4 << 20;

const die = (thrown: unknown) => post({ type: 'died', error: causeOfDeath(thrown) });

async function compute({ module, memory, receiver, dictionaryUrl }: Extract<ToWorker, { type: 'compute' }>) {
  role.dictionaryUrl = dictionaryUrl;
  await instantiate({ module_or_path: module, memory, thread_stack_size: STACK_BYTES });
  post({ type: 'ready' });
  // With no return to the event loop: the coordinator now blocks until this thread has joined the pool.
  try {
    wbg_rayon_start_worker(receiver);
  } catch (thrown) {
    die(thrown);
  }
}

function failToStart(thrown: unknown) {
  const message = `The engine could not start (${thrown}). Close other tabs to free memory, or try a current browser.`;
  const error: Failure = refusal(thrown) ?? { code: 'startup', message };
  post({ type: 'died', error });
}

catchAll(die);

listen((message) => {
  if (message.type === 'coordinate') coordinate(message).catch(failToStart);
  else if (message.type === 'compute') compute(message).catch(failToStart);
  else obey(message);
});
post({ type: 'loaded' });
