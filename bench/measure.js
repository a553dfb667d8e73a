// Times a job on the npm package. This file runs in browsers and in Node.

/** The rows that stand for a large result. */
export const PAGE = { offset: 500_000, limit: 100 };

/** Rows as text that is equal for equal answers, whichever engine gave them and in whatever order. */
export const canonical = (rows) =>
  rows
    .map((cells) => cells.map(String).join('\t'))
    .sort()
    .join('\n');

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Runs `work` several times, each after `prepare`. Returns the seconds of each, and the last outcome. */
export async function repeat(repeats, work, prepare = () => {}) {
  const seconds = [];
  let outcome;
  while (seconds.length < repeats) {
    await prepare();
    const started = performance.now();
    outcome = await work();
    seconds.push((performance.now() - started) / 1000);
  }
  return { seconds, outcome };
}

export async function measurePackage(load, job, files, { repeats, threads }) {
  const start = async () => (await load()).open({ threads });
  let analyzer = job.cold ? undefined : await start();

  // Each run has a new table, so no run gains from what an earlier one cached.
  const add = async () => {
    for (const [name, inputs] of Object.entries(files)) {
      await analyzer.remove(name);
      await analyzer.add(name, inputs);
    }
  };
  const answer = async ({ sql, recipe, parameters }) => {
    const result = await (sql ? analyzer.sql(sql) : analyzer.run(recipe, parameters));
    const rows = await (job.large ? result.rows(PAGE.offset, PAGE.limit) : result.rows());
    await result.release();
    return rows;
  };
  const drain = async () => {
    await analyzer.export(job.request, job.output).pipeTo(new WritableStream());
    return [];
  };

  const work = async () => {
    analyzer ??= await start();
    if (!job.after) await add();
    return job.output ? drain() : answer(job.request);
  };
  const prepare = () => job.after && add().then(() => answer(job.after));
  const { seconds, outcome } = await repeat(repeats, work, prepare);
  const { reserved } = await analyzer.memory();
  const rows = job.twin ? await answer(job.twin) : outcome;
  await analyzer.close();
  return { seconds, memory: reserved, answer: canonical(rows.map(Object.values)) };
}

/** `query` takes SQL and gives rows as arrays. Extensions are never downloaded. */
export async function measureDuckdb(connect, job, sql, { repeats }) {
  let query;
  const start = async () => {
    query = await connect();
    await query('set autoinstall_known_extensions = false; set autoload_known_extensions = false');
  };
  if (!job.cold) await start();
  const { seconds, outcome } = await repeat(repeats, async () => {
    if (!query) await start();
    if (!job.large) return query(sql);
    await query(`create or replace temp table result as ${sql}`);
    return query(`from result limit ${PAGE.limit} offset ${PAGE.offset}`);
  });
  return { seconds, answer: canonical(outcome) };
}

export const fill = (sql, paths) =>
  sql.replaceAll(/\{(\w+)\}/g, (_, table) => `'${paths[table].replaceAll("'", "''")}'`);
