import { batch, computed, signal } from '@preact/signals';
import type { Analyzer, Inputs, JobOptions, ReadOptions, SavedTable, TableInfo } from 'dropreduce';
import { setting } from '../state/link.ts';
import { enqueue } from './jobs.ts';
import { isUrlLog } from './url-log.ts';
import { defineView } from './view.ts';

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

/** For each source that is a URL log, the view of its converted rows. */
export const urlLogs = signal(new Map<string, Table>());

/** All that a query can name. Views come first: raw TV logs, for one, count some seconds twice. */
export const tables = computed<Table[]>(() => [
  ...(sources.value[0]?.format === 'tv' ? [VIEWING] : []),
  ...sources.value.flatMap(({ name, format }) => (format === 'text' && urlLogs.value.get(name)) || []),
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

async function removeUnsaved(analyzer: Analyzer) {
  for (const { name } of await analyzer.tables()) {
    if (!savedTables.peek().some((saved) => saved.name === name)) await analyzer.remove(name);
  }
}

/** Forgets the files and all that was derived from them. Saved tables stay. */
export function closeSources() {
  publish([], []);
  return enqueue(removeUnsaved);
}

async function asUrlLog(analyzer: Analyzer, { name }: TableInfo, options: JobOptions) {
  const table = await analyzer.configure(name, { format: 'text' }, options);
  const [view, sql] = [`${name}_visits`, await analyzer.recipeSql('url-log', { table: name })];
  await defineView(analyzer, view, sql);
  urlLogs.value = new Map(urlLogs.peek()).set(name, { name: view, columns: await analyzer.check(sql) });
  return table;
}

export function addSources(inputs: Inputs) {
  return enqueue(async (analyzer, options) => {
    // A drop that failed or was cancelled may have left tables behind.
    if (sources.peek().length === 0) await removeUnsaved(analyzer);
    const drop = await analyzer.addDrop(inputs, options);
    const added: TableInfo[] = [];
    for (const table of drop.tables) {
      urlLogs.peek().delete(table.name);
      added.push(
        (await isUrlLog(analyzer, table, options)) ? await asUrlLog(analyzer, table, options) : table,
      );
    }
    publish([...sources.peek(), ...added], [...strays.peek(), ...drop.warnings]);
    return added;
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
