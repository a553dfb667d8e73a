import { signal } from '@preact/signals';
import type { Analyzer } from 'dropreduce';
import { enqueue } from './jobs.ts';
import { forgetSteps, type Query, withResult } from './query.ts';
import { savedTables } from './tables.ts';

/** Why saved tables are unavailable, if they are. */
export const storageFailure = signal<Error | undefined>(undefined);

/** The name of the table that was saved a moment ago. */
export const justSaved = signal<string | undefined>(undefined);

/** Starts the engine, and makes every saved table one of its tables before any drop can take the name. */
export function loadSavedTables() {
  return enqueue(async ({ saved }) => {
    savedTables.value = await saved.list();
    await Promise.all(savedTables.value.map(({ name }) => saved.load(name)));
  }).catch((error) => {
    storageFailure.value = error;
  });
}

async function relist(analyzer: Analyzer) {
  forgetSteps();
  savedTables.value = await analyzer.saved.list();
}

export function saveTable(name: string, query: Query, replace: boolean, controller: AbortController) {
  return enqueue(async (analyzer, options) => {
    const table = await withResult(analyzer, query, options, (result) =>
      analyzer.saved.save(name, result, { ...options, replace }),
    );
    await analyzer.saved.load(table.name);
    await relist(analyzer);
    justSaved.value = table.name;
    // Unless asked, a browser that is short of space may clear the site's storage.
    navigator.storage?.persist?.().catch(() => {});
  }, controller);
}

export function deleteTable(name: string) {
  return enqueue(async (analyzer) => {
    await analyzer.saved.delete(name);
    if ((await analyzer.tables()).some((table) => table.name === name)) await analyzer.remove(name);
    await relist(analyzer);
  });
}
