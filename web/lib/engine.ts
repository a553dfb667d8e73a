import { aborted, DropreduceError } from './error.js';
import { loadModule } from './module.js';
import { canShareMemory, spawn, type Thread } from './platform.js';
import type { Commands, FromWorker, Settings } from './protocol.js';
import type { RunOptions } from './types.js';

/** A job that has not stopped this long after an abort is ended with its workers. */
const GRACE_MS = 350;
/** Counted from when the wasm has arrived. Some browsers give no sign of a worker that never starts. */
const STARTUP_MS = 60_000;

export interface CallOptions extends RunOptions {
  /** Takes an export's bytes, and calls `taken` once they have been read. */
  onPiece?: (bytes: Uint8Array<ArrayBuffer>, taken: () => void) => void;
}

interface Pending {
  options: CallOptions;
  resolve(reply: string): void;
  reject(error: unknown): void;
}

/** One life of the workers and their memory. It takes one command at a time. */
export class Engine {
  /** The SQL that would define the temporary views as they now are. */
  views = '';
  #death: DropreduceError | undefined;
  #pending: Pending | undefined;
  /** The coordinator, then the pool. */
  readonly #threads: Thread[] = [];

  get alive() {
    return !this.#death;
  }

  async start(settings: Settings) {
    const workerUrl = new URL('./worker.js', import.meta.url).href;
    const assets = {
      dictionary: new URL('./dictionary.bin', import.meta.url).href,
      rare: new URL('./rare.wasm', import.meta.url).href,
    };
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      const loading = loadModule();
      // The workers' script loads while the wasm does. All start here, since Firefox can deadlock when a
      // worker starts another, and their memory never passes this thread, where it would wait to be collected.
      const channels = Array.from(
        { length: canShareMemory() ? settings.threads : 0 },
        () => new MessageChannel(),
      );
      while (this.#threads.length <= channels.length)
        this.#threads.push(spawn(workerUrl, (message) => this.#receive(message)));
      const role = { module: await loading, assets };
      const late = `The workers did not start. Check that ${workerUrl} can be loaded.`;
      timer = setTimeout(() => this.end(new DropreduceError('startup', late)), STARTUP_MS);
      await this.#await({}, (coordinator) => {
        const ports = channels.map(({ port1 }) => port1);
        coordinator.post({ type: 'coordinate', ...role, ...settings, ports }, ports);
        for (const [index, { port2 }] of channels.entries()) {
          this.#threads[index + 1]?.post({ type: 'compute', ...role, ports: [port2] }, [port2]);
        }
      });
    } catch (error) {
      const cause = `The workers could not be started (${error}).`;
      await this.end(error instanceof DropreduceError ? error : new DropreduceError('startup', cause));
      throw this.#death;
    } finally {
      clearTimeout(timer);
    }
  }

  async send<Name extends keyof Commands>(
    name: Name,
    given: Commands[Name][0],
    options: CallOptions = {},
  ): Promise<Commands[Name][1]> {
    const { signal, strict = false } = options;
    if (signal?.aborted) throw aborted();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const abort = () => {
      this.#threads[0]?.post({ type: 'abort' });
      timer = setTimeout(() => this.end(aborted()), GRACE_MS);
    };
    signal?.addEventListener('abort', abort);
    try {
      return JSON.parse(
        await this.#await(options, (thread) =>
          thread.post({ type: 'command', name, arguments: given, strict }),
        ),
      );
    } catch (error) {
      // An abort can surface as another error, such as a failed write.
      if (signal?.aborted) throw aborted();
      throw error instanceof DropreduceError ? error : new DropreduceError('usage', String(error));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Ends the workers, and fails the running command with `cause`. */
  async end(cause: DropreduceError) {
    this.#death ??= cause;
    this.#pending?.reject(this.#death);
    await Promise.all(this.#threads.splice(0).map((thread) => thread.end()));
  }

  async #await(options: CallOptions, begin: (thread: Thread) => void) {
    const thread = this.#threads[0];
    if (!thread) throw this.#death;
    thread.hold(true);
    try {
      return await new Promise<string>((resolve, reject) => {
        this.#pending = { options, resolve, reject };
        begin(thread);
      });
    } finally {
      this.#pending = undefined;
      this.#threads[0]?.hold(false);
    }
  }

  #receive(message: FromWorker) {
    const pending = this.#pending;
    if (!this.alive) return;
    if ('views' in message) this.views = message.views ?? this.views;
    if (message.type === 'progress') pending?.options.onProgress?.(message.progress);
    else if (message.type === 'ready') pending?.resolve('');
    else if (message.type === 'done') pending?.resolve(message.reply);
    else if (message.type === 'piece') {
      const bytes = message.bytes.length;
      const taken = () => this.#pending === pending && this.#threads[0]?.post({ type: 'acknowledge', bytes });
      pending?.options.onPiece?.(message.bytes, taken);
    } else {
      const error = new DropreduceError(message.error.code, message.error.message, message.error.span);
      if (message.type === 'died') this.end(error);
      else pending?.reject(error);
    }
  }
}
