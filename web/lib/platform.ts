// The differences between browsers and Node. Node's modules are not imported, so no bundler looks for them.

import type { FromWorker, ToWorker } from './protocol.js';

/** Set only in Node. */
export const node = globalThis.process?.getBuiltinModule && {
  fs: process.getBuiltinModule('node:fs'),
  os: process.getBuiltinModule('node:os'),
  path: process.getBuiltinModule('node:path'),
  threads: process.getBuiltinModule('node:worker_threads'),
};

export const canShareMemory = () => Boolean(node || globalThis.crossOriginIsolated);

export interface Thread {
  post(message: ToWorker, transfer?: MessagePort[]): void;
  /** Whether the worker keeps a Node process from exiting. */
  hold(held: boolean): void;
  end(): Promise<void>;
}

export function spawn(url: string, receive: (message: FromWorker) => void): Thread {
  const fail = (reason: string) => {
    const message = `A worker could not run ${url} (${reason}). Serve that file as JavaScript, and allow it under worker-src if there is a Content-Security-Policy.`;
    receive({ type: 'died', error: { code: 'startup', message } });
  };

  if (node) {
    // The host's flags, such as --input-type or --inspect, are not meant for this script.
    const worker = new node.threads.Worker(new URL(url), { execArgv: [] });
    worker.on('message', receive).on('error', (error) => fail(error.message));
    worker.unref();
    return {
      post: (message, transfer = []) => worker.postMessage(message, transfer as never),
      hold: (held) => (held ? worker.ref() : worker.unref()),
      end: async () => void (await worker.terminate()),
    };
  }

  // A worker's script has to come from the page's origin, but it may import from any.
  const isForeign = new URL(url).origin !== location.origin;
  const importer = () => new Blob([`import ${JSON.stringify(url)}`], { type: 'text/javascript' });
  const script = isForeign ? URL.createObjectURL(importer()) : url;
  const worker = new Worker(script, { type: 'module', name: 'dropreduce' });
  worker.onmessage = ({ data }) => receive(data);
  worker.onmessageerror = () => fail('a message was lost');
  worker.onerror = (event) => {
    event.preventDefault();
    fail(event.message ?? 'it did not load');
  };
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer),
    hold() {},
    async end() {
      worker.terminate();
      if (isForeign) URL.revokeObjectURL(script);
    },
  };
}
