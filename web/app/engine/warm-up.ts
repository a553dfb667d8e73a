import { enqueue } from './jobs.ts';

const STATEMENTS = 'CACHE TABLE _warm; SELECT day, count(DISTINCT amount) FROM _warm GROUP BY 1 ORDER BY 2';

/** Browsers compile wasm when it first runs, so a small job while the user looks for files shortens the real one. */
export function warmUp() {
  const rows = Array.from(
    { length: 100 },
    (_, row) => `2024-01-${10 + (row % 20)},name ${row},${row},${row}.5\n`,
  );
  const file = new Blob(['day,name,count,amount\n', rows.join('').repeat(300)]);
  return enqueue(async (analyzer) => {
    await analyzer.add('_warm', file);
    await (await analyzer.sql(STATEMENTS)).release();
    await analyzer.remove('_warm');
    // A failure will show again with the user's own files.
  }).catch(() => {});
}
