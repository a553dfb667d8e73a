// npm run bench -- [JOB or GROUP]... [options]; docs/performance.md describes the method.

import '../scripts/install.js';
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { root, run, stop } from '../scripts/programs.js';
import { nativeRust } from '../scripts/toolchain.js';
import { filesOf, input } from './inputs.js';
import { select } from './jobs.js';
import { median } from './measure.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    host: { type: 'string', multiple: true, default: ['chromium', 'cli'] },
    repeats: { type: 'string', default: '3' },
    threads: { type: 'string' },
    quick: { type: 'boolean' },
    'no-build': { type: 'boolean' },
    'no-peer': { type: 'boolean' },
    'no-isolation': { type: 'boolean' },
  },
});
const profile = flags.quick ? 'quick' : 'release';
const inBrowser = async (name) =>
  (await import('./browser.js')).browserHost(name, { isolated: !flags['no-isolation'] });
const HOSTS = {
  chromium: inBrowser,
  firefox: inBrowser,
  node: async () => (await import('./native.js')).nodeHost(),
  cli: async () => (await import('./native.js')).commandLineHost(profile),
};

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
/** Stands for an answer that has no peer, so that hosts can be compared. */
const digest = (text) => createHash('sha1').update(text).digest('hex').slice(0, 6);
const gzipped = (path) => (gzipSync(readFileSync(join(root, path)), { level: 9 }).length / 1e6).toFixed(2);

const WIDTHS = [14, 6, 7, 9, 6, 9, 8, 6, 6];
const print = (cells) =>
  console.log(
    `| ${WIDTHS.map((width, index) => String(cells[index] ?? '')[index ? 'padStart' : 'padEnd'](width)).join(' | ')} |`,
  );

/** A cold job gets a fresh engine for each repeat; others share one. */
async function measure(engine, job, paths) {
  const options = { repeats: Number(flags.repeats), threads: flags.threads && Number(flags.threads) };
  if (!job.cold) return engine(job, paths, options);
  const runs = [];
  while (runs.length < options.repeats) runs.push(await engine(job, paths, { ...options, repeats: 1 }));
  return { ...runs[0], seconds: runs.flatMap(({ seconds }) => seconds) };
}

async function compare(host, name, job) {
  const paths = mapValues(job.tables, input);
  const megabytes =
    Object.values(paths)
      .flatMap(filesOf)
      .reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
  const ours = await measure(host.ours, job, paths);
  const hasPeer = job.peer && !flags['no-peer'];
  const peer = hasPeer
    ? await measure(host.peer, job, job.joined ? { input: input(job.joined) } : paths)
    : undefined;
  const seconds = median(ours.seconds);
  const speed = [seconds.toFixed(3), ours.seconds[0].toFixed(3), Math.round(megabytes / seconds)];
  const isSame = peer?.answer === ours.answer && ours.answer !== '';
  const against = peer
    ? [
        median(peer.seconds).toFixed(3),
        `${(median(peer.seconds) / seconds).toFixed(1)}×`,
        isSame ? 'same' : 'DIFFER',
      ]
    : ['', '', ours.answer && digest(ours.answer)];
  print([name, Math.round(megabytes), ...speed, ours.memory && Math.round(ours.memory / 1e6), ...against]);
  if (peer && !isSame) process.exitCode = 1;
}

const jobs = select(positionals);
for (const name of flags.host) if (!(name in HOSTS)) stop(`The hosts are ${Object.keys(HOSTS).join(', ')}.`);
console.log(`${cpus().length} × ${cpus()[0].model}`);
if (flags.host.some((name) => name !== 'cli')) {
  if (!flags['no-build'])
    run(process.execPath, ['scripts/build.js', '--lib', ...(flags.quick ? ['--quick'] : [])]);
  const duckdb = 'node_modules/@duckdb/duckdb-wasm/dist/duckdb-eh.wasm';
  const peer = flags['no-peer'] ? '' : ` (DuckDB-Wasm: ${gzipped(duckdb)} MB)`;
  console.log(
    `wasm, gzipped: ${gzipped('dist/lib/dropreduce.wasm')} MB${peer}, and ${gzipped('dist/lib/rare.wasm')} MB on first use`,
  );
}
if (flags.host.includes('cli') && !flags['no-build'])
  run('cargo', ['build', '-q', '--profile', profile], nativeRust());

for (const name of flags.host) {
  const host = await HOSTS[name](name);
  console.log(`\n${host.title}\n`);
  print(['job', 'MB', 'seconds', 'first run', 'MB/s', 'memory MB', 'DuckDB s', 'ratio', 'answer']);
  print(WIDTHS.map((width, index) => (index ? ':' : '-').padStart(width, '-')));
  // A process keeps nothing for a later request.
  for (const [title, job] of jobs.filter(([, job]) => name !== 'cli' || !job.after)) {
    await compare(host, title, job).catch((error) => {
      console.error(`${title} failed: ${error.message}`);
      process.exitCode = 1;
    });
  }
  await host.close?.();
}

if (positionals.length === 0 && flags.host.includes('chromium')) {
  await (await import('./dashboards.js')).benchDashboards(undefined, Number(flags.repeats));
}
