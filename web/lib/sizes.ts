import type { HostFile } from './protocol.js';

const SLICE_MS = 15;

/** Unlike a timer, it is not slowed down in a hidden tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise<void>((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}

/** Chromium stops the thread while it first looks up a file's size. Posting a folder would do so for all at once. */
export async function lookUpSizes(files: HostFile[]) {
  let rested = performance.now();
  for (const file of files) {
    if ('blob' in file) void file.blob.size;
    if (performance.now() - rested < SLICE_MS) continue;
    await nextTask();
    rested = performance.now();
  }
}
