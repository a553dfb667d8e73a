// The hosts that are measured against native DuckDB: the command line, and the package in Node.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { DuckDBInstance, version } from '@duckdb/node-api';
import { root } from '../scripts/programs.js';
import { canonical, fill, measureDuckdb, measurePackage, PAGE, repeat } from './measure.js';

async function peer(job, paths, options) {
  let instance;
  const connect = async () => {
    instance = await DuckDBInstance.create(
      ':memory:',
      options.threads ? { threads: String(options.threads) } : {},
    );
    const connection = await instance.connect();
    return async (sql) => (await connection.runAndReadAll(sql)).getRows();
  };
  const measured = await measureDuckdb(connect, job, fill(job.peer, paths), options);
  instance.closeSync();
  return measured;
}

export const nodeHost = () => ({
  title: `Node ${process.version}, against native DuckDB ${version()}`,
  ours: (job, paths, options) => measurePackage(() => import('../dist/lib/index.js'), job, paths, options),
  peer,
});

/** The command line's arguments for a request. */
export const commandWords = ({ sql, recipe, parameters = {} }, paths, format, threads) => [
  ...(sql ? ['sql', sql] : ['run', recipe]),
  ...Object.entries(paths).map(([table, path]) => `${table}=${path}`),
  ...Object.entries(parameters).flatMap(([key, value]) => ['-p', `${key}=${value}`]),
  ...['--to', format, ...(threads ? ['--threads', String(threads)] : [])],
];

/** Each run is a new process, whose start is inside the clock. A large result is written out in full. */
export function commandLineHost(profile) {
  async function ours(job, paths, { repeats, threads }) {
    const run = (request, format, stdout) => {
      const options = { stdio: ['ignore', stdout, 'pipe'], encoding: 'utf8', maxBuffer: Infinity };
      return execFileSync(
        join(root, 'target', profile, 'dropreduce'),
        commandWords(request, paths, format, threads),
        options,
      );
    };
    const { seconds } = await repeat(repeats, () => run(job.request, job.output ?? 'tsv', 'ignore'));
    if (job.output || (job.large && !job.peer)) return { seconds };
    const lines = run(job.twin ?? job.request, 'jsonl', 'pipe')
      .trimEnd()
      .split('\n');
    const page = job.large ? lines.slice(PAGE.offset, PAGE.offset + PAGE.limit) : lines;
    return { seconds, answer: canonical(page.map((line) => Object.values(JSON.parse(line)))) };
  }
  return { title: `The command line, against native DuckDB ${version()}`, ours, peer };
}
