// What the caller's thread and the coordinator say to each other. crate/src/wasm/command.rs takes the commands.

import type { ErrorCode, Span } from './error.js';
import type { Column, Progress, Recipe, Report, SqlFunction, TableInfo, Written } from './types.js';

export type Pairs = [string, string][];
export type Query = { sql: string } | { recipe: [string, Pairs] };

/** A blob, or in Node a file or folder. */
export type HostFile = { path: string; blob: Blob } | { disk: string };

/** A number that JSON cannot hold is text under the name of its type. */
export type Cell = null | boolean | number | string | { bigint: string } | { number: string } | Cell[];

export type Description = Omit<TableInfo, 'options'>;
export type Keep = 'ifSmall' | 'all' | { window: { offset: number; limit: number } };
type Timeless = Omit<Report, 'elapsed'>;
type Export = { report: Timeless | null } & Omit<Written, 'report'>;
type Nothing = Record<string, never>;

/** Each command's arguments and reply. */
export interface Commands {
  add: [{ name: string; files: HostFile[]; options: Pairs; pick?: string }, Description];
  drop: [{ files: HostFile[] }, { tables: [pick: string, Description][]; warnings: string[] }];
  configure: [{ name: string; options: Pairs }, Description];
  inspect: [{ name: string; rows: number }, [Description, Cell[][]]];
  remove: [{ name: string }, null];
  rejects: [{ query: Query }, Export];
  run: [
    { result: number; query: Query; keep: Keep },
    { columns: Column[]; kept: boolean; report: Timeless | null },
  ];
  rows: [{ result: number; offset: number; limit: number }, Cell[][]];
  write: [{ result: number; options: object }, Export];
  asTable: [{ result: number; name: string }, Description];
  release: [{ result: number }, null];
  export: [{ query: Query; options: object }, Export];
  check: [{ sql: string }, Column[]];
  recipeSql: [{ recipe: string; parameters: Pairs }, string];
  recipes: [Nothing, Recipe[]];
  functions: [Nothing, SqlFunction[]];
  memory: [Nothing, { used: number; reserved: number }];
  enter: [Nothing, null];
  leave: [Nothing, null];
}

export interface Failure {
  code: ErrorCode;
  message: string;
  span?: Span;
}

export interface Settings {
  threads: number;
  timezone: string;
  memoryLimit: number | undefined;
}

interface Role {
  module: WebAssembly.Module;
  /** The addresses of what loads on first use. */
  assets: { dictionary: string; rare: string };
  /** Channels between the coordinator and each of the pool's threads. */
  ports: MessagePort[];
}

/** The first message to a worker gives it its role. */
export type ToWorker =
  | ({ type: 'coordinate' } & Role & Settings)
  | ({ type: 'compute' } & Role)
  | { type: 'command'; name: keyof Commands; arguments: object; strict: boolean }
  | { type: 'abort' }
  | { type: 'acknowledge'; bytes: number };

export type FromWorker =
  | { type: 'ready' }
  | { type: 'progress'; progress: Progress }
  | { type: 'piece'; bytes: Uint8Array<ArrayBuffer> }
  /** `views` is the SQL that would define the temporary views as they now are. */
  | { type: 'done'; reply: string; views: string }
  | { type: 'failed'; error: Failure; views?: string }
  /** The engine can take no more commands. */
  | { type: 'died'; error: Failure };
