// The worker that takes commands. It has to stay free to stream files, so the pool does the computing.

import * as engine from '#engine';
import { DropreduceError } from '../error.js';
import type { Failure, FromWorker, HostFile, Settings, ToWorker } from '../protocol.js';
import { type FeedEvent, handleFeedEvent, nextSlice, register } from './feeds.js';
import { isAlone, role } from './host.js';
import { post } from './parent.js';

declare const INITIAL_PAGES: number;

const PAGE_BYTES = 65_536;
const PROGRESS_MS = 100;

type Event = FeedEvent | Extract<FromWorker, { type: 'piece' | 'done' | 'failed' }>;

let ticker: ReturnType<typeof setInterval> | undefined;
let reportedAt = 0;

/** Phones refuse to reserve as much as wasm can address. */
function createMemory(pages = 65_536): [WebAssembly.Memory, number] {
  try {
    return [
      new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: pages, shared: true }),
      pages * PAGE_BYTES,
    ];
  } catch (error) {
    if (pages <= 4096) throw error;
    return createMemory(pages / 2);
  }
}

export async function coordinate(module: WebAssembly.Module, { threads, timezone, memoryLimit }: Settings) {
  Object.assign(role, { ring: drain, nextSlice: reportAndSlice });
  const [memory, addressable] = createMemory();
  await engine.default({ module_or_path: module, memory });
  // The rest is for stacks, gaps between allocations, and what a job takes before its next check.
  engine.start({ timezone, memoryLimit: Math.min(memoryLimit ?? Infinity, addressable * 0.75) });
  if (!isAlone()) await engine.initThreadPool(threads);
  post({ type: 'ready' });
}

export function obey(message: ToWorker) {
  if (message.type === 'abort') engine.abort();
  else if (message.type === 'acknowledge') engine.acknowledge(message.bytes);
  else if (message.type === 'command') {
    try {
      const given: { files?: HostFile[] } = message.arguments;
      const command = { [message.name]: given.files ? { ...given, files: register(given.files) } : given };
      ticker = setInterval(reportProgress, PROGRESS_MS);
      engine.submit({ command, strict: message.strict });
    } catch (thrown) {
      clearInterval(ticker);
      const error = refusal(thrown);
      if (!error) throw thrown;
      post({ type: 'failed', error });
    }
  }
}

/** An error that was thrown on purpose, here or by the engine. */
export function refusal(thrown: unknown): Failure | undefined {
  if (thrown instanceof Error && !(thrown instanceof DropreduceError)) return undefined;
  const { code, message } = thrown as Failure;
  return code && { code, message };
}

function drain() {
  for (let event: Event | undefined = engine.nextEvent(); event; event = engine.nextEvent()) {
    if (event.type === 'piece') post(event, [event.bytes.buffer]);
    else if (event.type === 'done' || event.type === 'failed') {
      clearInterval(ticker);
      reportProgress();
      post(event);
    } else handleFeedEvent(event as FeedEvent);
  }
}

function reportProgress() {
  reportedAt = performance.now();
  const progress = engine.progress();
  if (progress.total > 0) post({ type: 'progress', progress });
}

/** Timers do not fire in a worker that computes alone, so its reads report progress. */
function reportAndSlice(feed: number, length: number) {
  if (performance.now() - reportedAt >= PROGRESS_MS) reportProgress();
  return nextSlice(feed, length);
}
