import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { DropreduceError } from './error.js';
import type { SavedTable, SavedTables, TableInfo } from './types.js';

/** Raise it when what `data` holds changes. */
const FORMAT_VERSION = 1;

interface Schema extends DBSchema {
  /** By name in lower case, as SQL knows it. `data` is an Arrow file. */
  tables: { key: string; value: { version: number; table: SavedTable; data: Blob } };
}

function explain(error: unknown, name: string) {
  if (error instanceof DropreduceError) return error;
  const kind = (error as Error).name;
  if (kind === 'ConstraintError')
    return new DropreduceError('exists', `A table named ${name} is already saved.`);
  const message =
    kind === 'QuotaExceededError'
      ? `The browser's storage is full, so ${name} was not saved. Delete a saved table, or download this one.`
      : `Saved tables need a browser's IndexedDB, which is not available here (${error}). Export the rows instead.`;
  return new DropreduceError('storage', message);
}

async function using<T>(name: string, work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  let database: IDBPDatabase<Schema> | undefined;
  try {
    database = await openDB<Schema>('dropreduce', 1, {
      upgrade: (fresh) => fresh.createObjectStore('tables'),
    });
    return await work(database);
  } catch (error) {
    throw explain(error, name);
  } finally {
    database?.close();
  }
}

export function savedTables(addArrow: (name: string, data: Blob) => Promise<TableInfo>): SavedTables {
  return {
    list: () => using('', async (database) => (await database.getAll('tables')).map(({ table }) => table)),

    save: (name, result, { replace = false, ...job } = {}) =>
      using(name, async (database) => {
        const key = name.toLowerCase();
        if (!name.trim()) throw new DropreduceError('usage', 'A saved table needs a name.');
        if (!replace && (await database.getKey('tables', key))) throw new DOMException('', 'ConstraintError');
        const pieces: Blob[] = [];
        const write = (piece: Uint8Array) => void pieces.push(new Blob([piece as Uint8Array<ArrayBuffer>]));
        await result.export('arrow', job).pipeTo(new WritableStream({ write }));
        const data = new Blob(pieces);
        const { columns, rowCount } = result;
        const table = { name, columns, rowCount, bytes: data.size, savedAt: new Date() };
        await database[replace ? 'put' : 'add']('tables', { version: FORMAT_VERSION, table, data }, key);
        return table;
      }),

    async load(name) {
      const saved = await using(name, (database) => database.get('tables', name.toLowerCase()));
      if (!saved) throw new DropreduceError('usage', `No table named ${name} is saved.`);
      if (saved.version !== FORMAT_VERSION) {
        throw new DropreduceError(
          'storage',
          `${name} was saved by another version of dropreduce. Reload the page.`,
        );
      }
      return addArrow(saved.table.name, saved.data);
    },

    delete: (name) => using(name, (database) => database.delete('tables', name.toLowerCase())),
  };
}
