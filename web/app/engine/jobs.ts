// One queue for all work on the analyzer, so that a job of several calls is never interleaved with another.

import { signal } from '@preact/signals';
import { type Analyzer, DropreduceError, type JobOptions, open, type Progress } from 'dropreduce';

export type Work<T> = (analyzer: Analyzer, options: JobOptions) => Promise<T>;

interface Job {
  /** Asked whenever a job is chosen, since it may follow what is on screen. */
  priority: () => number;
  controller: AbortController;
  run: () => Promise<void>;
}

let opening: Promise<Analyzer> | undefined;
const waiting: Job[] = [];
let current: Job | undefined;
let draining = false;
let holds = 0;

export const busy = signal(false);
/** How far the running job has read, and when it began to. */
export const progress = signal<(Progress & { since: number }) | undefined>(undefined);
/** Set by Cancel, until there is new work. */
export const cancelled = signal(false);

export function engine() {
  opening ??= open().catch((error) => {
    opening = undefined;
    throw error;
  });
  return opening;
}

export const isAbort = (error: unknown) => error instanceof DropreduceError && error.code === 'aborted';

/** Keeps the page busy until the promise settles, and for any work that its answer starts. */
export function whileBusy<T>(promise: Promise<T>): Promise<T> {
  holds++;
  busy.value = true;
  return promise.finally(() =>
    setTimeout(() => {
      busy.value = --holds > 0;
    }),
  );
}

async function drain() {
  if (draining) return;
  draining = true;
  // Panels that ask in the same render are then served by priority.
  await Promise.resolve();
  while (waiting.length > 0) {
    current = waiting.sort((a, b) => b.priority() - a.priority()).shift();
    await current?.run();
    progress.value = undefined;
  }
  current = undefined;
  draining = false;
}

export function enqueue<T>(
  work: Work<T>,
  controller = new AbortController(),
  priority = () => 0,
): Promise<T> {
  const attempt = async () => {
    const { signal } = controller;
    if (signal.aborted) throw new DropreduceError('aborted', 'The job was cancelled.');
    const analyzer = await engine();
    const since = performance.now();
    const onProgress = (now: Progress) => {
      progress.value = now.total > 0 ? { ...now, since } : undefined;
    };
    return work(analyzer, { signal, onProgress });
  };
  cancelled.value = false;
  return whileBusy(
    new Promise<T>((resolve, reject) => {
      waiting.push({ priority, controller, run: () => attempt().then(resolve, reject) });
      drain();
    }),
  );
}

export function abortJobs() {
  for (const job of [current, ...waiting]) job?.controller.abort();
}

export function cancel() {
  abortJobs();
  cancelled.value = true;
}
