// The queue of calls, and the record from which an engine that has been ended is brought back.

import { type CallOptions, Engine } from './engine.js';
import { aborted, DropreduceError } from './error.js';
import type { Description, HostFile, Keep, Pairs, Query, Settings } from './protocol.js';
import type { TableInfo } from './types.js';

/** How a table came about. */
export type Origin = { files: HostFile[]; options: Pairs; pick?: string } | { run: Run };

export interface Entry {
  info: TableInfo;
  origin: Origin;
}

/** The tables and views that a query sees. */
interface Catalog {
  tables: Entry[];
  views: string;
}

/** A query with all that it takes to run it again. */
export interface Run {
  id: number;
  query: Query;
  strict: boolean;
  catalog: Catalog;
  /** The engine that holds every row, if any does. */
  keeper?: Engine | undefined;
}

export class Session {
  /** By name in lower case. */
  readonly tables = new Map<string, Entry>();
  readonly #settings: Settings;
  #engine = new Engine();
  #views = '';
  /** Whether the engine holds exactly `tables` and `#views`. */
  #whole = false;
  #closed = false;
  #queue: Promise<unknown> = Promise.resolve();
  #lastRun = 0;
  /** Results to free before the next call. */
  #garbage: number[] = [];

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Runs a task once those before it have ended. */
  enqueue<T>({ signal, onProgress }: CallOptions, task: (engine: Engine) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const leave = () => reject(aborted());
      if (signal?.aborted) return leave();
      signal?.addEventListener('abort', leave);
      const turn = async () => {
        if (signal?.aborted) return;
        await this.#prepare({ signal, onProgress });
        signal?.removeEventListener('abort', leave);
        try {
          resolve(await task(this.#engine));
        } finally {
          if (this.#engine.alive) this.#views = this.#engine.views;
        }
      };
      this.#queue = this.#queue.then(turn).catch(reject);
    });
  }

  entry(name: string): Entry {
    const entry = this.tables.get(name.toLowerCase());
    if (entry) return entry;
    const known = Array.from(this.tables.values(), ({ info }) => info.name).join(', ');
    throw new DropreduceError(
      'usage',
      `There is no table ${name}. ${known ? `There are: ${known}.` : 'Add one first.'}`,
    );
  }

  record(description: Description, origin: Origin, options = {}): TableInfo {
    const info = { ...description, options };
    this.tables.set(info.name.toLowerCase(), { info, origin });
    return info;
  }

  /** Notes what a query is about to see. */
  plan(query: Query, strict = false): Run {
    // Leaving out results that it cannot name keeps one run from holding on to every run before it.
    const text = [this.#views, 'sql' in query ? query.sql : ['input', query.recipe]].join().toLowerCase();
    const mayName = (name: string) => text.includes(name.toLowerCase().split('`')[0] ?? '');
    const tables = [...this.tables.values()].filter(
      ({ origin, info }) => 'files' in origin || mayName(info.name),
    );
    return { id: ++this.#lastRun, query, strict, catalog: { tables, views: this.#views } };
  }

  /** Does `work` among the tables and views that `run` first saw. */
  async asBefore<T>({ catalog }: Run, options: CallOptions, work: () => Promise<T>): Promise<T> {
    const engine = this.#engine;
    const isCurrent = (entry: Entry) => this.tables.get(entry.info.name.toLowerCase()) === entry;
    if (this.#whole && catalog.views === engine.views && catalog.tables.every(isCurrent)) return work();
    const wasWhole = this.#whole;
    this.#whole = false;
    await engine.send('enter', {});
    try {
      for (const entry of catalog.tables) await this.#restoreTable(entry, options);
      await this.#restoreViews(catalog.views, options);
      return await work();
    } finally {
      if (engine.alive) await engine.send('leave', {});
      this.#whole = wasWhole;
    }
  }

  async runAgain(run: Run, keep: Keep, { signal, onProgress }: CallOptions) {
    const engine = this.#engine;
    const given = { result: run.id, query: run.query, keep };
    run.keeper = undefined;
    const options = { signal, onProgress };
    const { kept } = await this.asBefore(run, options, () =>
      engine.send('run', given, { ...options, strict: run.strict }),
    );
    if (kept) run.keeper = engine;
  }

  /** Frees a result's rows at the next call, since the engine may be busy now. */
  discard(id: number) {
    this.#garbage.push(id);
  }

  async close() {
    this.#closed = true;
    this.tables.clear();
    await this.#engine.end(closed());
  }

  async #prepare(options: CallOptions) {
    if (this.#closed) throw closed();
    if (!this.#whole || !this.#engine.alive) await this.#restart(options);
    for (const result of this.#garbage.splice(0)) await this.#engine.send('release', { result });
  }

  async #restart(options: CallOptions) {
    this.#whole = false;
    this.#engine.end(aborted());
    this.#engine = new Engine();
    await this.#engine.start(this.#settings);
    // What no longer works, such as a table whose file has gone, must not take the rest with it.
    const unlessInterrupted = (error: DropreduceError) => {
      if (error.code === 'aborted' || this.#closed) throw error;
    };
    for (const [key, entry] of this.tables) {
      await this.#restoreTable(entry, options).catch((error) => {
        unlessInterrupted(error);
        this.tables.delete(key);
        if (!this.#engine.alive) throw error;
      });
    }
    await this.#restoreViews(this.#views, options).catch(unlessInterrupted);
    this.#views = this.#engine.views;
    this.#whole = true;
  }

  async #restoreTable({ info: { name }, origin }: Entry, options: CallOptions) {
    if ('files' in origin) {
      await this.#engine.send('add', { name, ...origin }, options);
      return;
    }
    // The result itself may have been released, so the table's rows are kept under a number of their own.
    const run = { ...origin.run, id: ++this.#lastRun };
    this.discard(run.id);
    await this.runAgain(run, 'all', options);
    await this.#engine.send('asTable', { result: run.id, name });
  }

  async #restoreViews(sql: string, options: CallOptions) {
    if (!sql) return;
    this.discard(++this.#lastRun);
    await this.#engine.send('run', { result: this.#lastRun, query: { sql }, keep: 'ifSmall' }, options);
  }
}

const closed = () => new DropreduceError('closed', 'This analyzer has been closed. Open another.');
