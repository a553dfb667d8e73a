// The benchmark's side in the browser. Each table's files are in the <input> of its name.

import { fill, measureDuckdb, measurePackage } from './measure.js';

const chosen = () =>
  Object.fromEntries(Array.from(document.querySelectorAll('input'), ({ name, files }) => [name, [...files]]));

const address = (path) => new URL(path, location.href).href;

globalThis.ours = (job, options) =>
  measurePackage(() => import(address('lib/index.js')), job, chosen(), options);

globalThis.peer = (job, options) => {
  const files = Object.entries(chosen()).map(([table, [file]]) => [table, file]);
  const connect = async () => {
    const duckdb = await import('@duckdb/duckdb-wasm');
    const database = new duckdb.AsyncDuckDB(
      new duckdb.VoidLogger(),
      new Worker('duckdb/duckdb-browser-eh.worker.js'),
    );
    await database.instantiate(address('duckdb/duckdb-eh.wasm'));
    await database.open({ query: { castDecimalToDouble: true } });
    for (const [, file] of files) {
      await database.registerFileHandle(file.name, file, duckdb.DuckDBDataProtocol.BROWSER_FILEREADER, true);
    }
    const connection = await database.connect();
    return async (sql) => (await connection.query(sql)).toArray().map((row) => row.toArray());
  };
  const names = Object.fromEntries(files.map(([table, file]) => [table, file.name]));
  return measureDuckdb(connect, job, fill(job.peer, names), options);
};
