import { batch, computed, signal } from '@preact/signals';
import type { Analyzer, Inputs, ReadOptions, SavedTable, TableInfo } from 'dropreduce';
import { setting } from '../state/link.ts';
import { enqueue } from './jobs.ts';

/** The tables made of the user's files. */
export const sources = signal<TableInfo[]>([]);
export const savedTables = signal<SavedTable[]>([]);
/** Files that are in no table, and why. */
export const strays = signal<string[]>([]);
/** Goes up whenever a table's rows may have changed, which makes every answer stale. */
export const generation = signal(0);

export type Table = Pick<TableInfo, 'name' | 'columns'>;

const VIEWING: Table = {
  name: 'viewing',
  columns: [
    { name: 'box', type: 'STRING' },
    { name: 'date', type: 'DATE' },
    { name: 'channel', type: 'STRING' },
    { name: 'programme', type: 'STRING' },
    { name: 'start_time', type: 'TIMESTAMP' },
    { name: 'end_time', type: 'TIMESTAMP' },
    { name: 'seconds', type: 'BIGINT' },
  ],
};

/** All that a query can name. Viewing comes before its raw logs, whose sums count some seconds twice. */
export const tables = computed<Table[]>(() => [
  ...(sources.value[0]?.format === 'tv' ? [VIEWING] : []),
  ...sources.value,
  ...savedTables.value,
]);

export const pick = <T extends { name: string }>(candidates: T[], name?: string): T | undefined =>
  candidates.find((table) => table.name === name) ?? candidates[0];

/** The source that the dashboard shows. */
export const currentSource = computed(() => pick(sources.value, setting('table')));

/** Reading a whole table can widen a column's type, or find another column. */
export async function refreshColumns(analyzer: Analyzer) {
  const latest = await analyzer.tables();
  const refreshed = sources.peek().map((source) => latest.find(({ name }) => name === source.name) ?? source);
  const columns = (list: Table[]) => JSON.stringify(list.map((table) => table.columns));
  if (columns(refreshed) !== columns(sources.peek())) sources.value = refreshed;
}

function publish(next: TableInfo[], warnings: string[]) {
  batch(() => {
    sources.value = next;
    strays.value = warnings;
    generation.value++;
  });
}

/** Forgets the files and all that was derived from them. Saved tables stay. */
export function closeSources() {
  publish([], []);
  return enqueue(async (analyzer) => {
    for (const { name } of await analyzer.tables()) {
      if (!savedTables.peek().some((saved) => saved.name === name)) await analyzer.remove(name);
    }
  });
}

export function addSources(inputs: Inputs) {
  return enqueue(async (analyzer, options) => {
    const drop = await analyzer.addDrop(inputs, options);
    publish([...sources.peek(), ...drop.tables], [...strays.peek(), ...drop.warnings]);
    return drop.tables;
  });
}

export function configureSource(name: string, reading: ReadOptions) {
  return enqueue(async (analyzer, options) => {
    const table = await analyzer.configure(name, reading, options);
    publish(
      sources.peek().map((source) => (source.name === name ? table : source)),
      strays.peek(),
    );
  });
}

export function removeSource(name: string) {
  publish(
    sources.peek().filter((source) => source.name !== name),
    strays.peek(),
  );
  return enqueue((analyzer) => analyzer.remove(name));
}
