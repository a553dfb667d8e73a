// How the command line scales: `node bench/serial.js JOB...`, after `cargo build --release`. Needs Linux's perf.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../scripts/programs.js';
import { input } from './inputs.js';
import { select } from './jobs.js';
import { median, repeat } from './measure.js';
import { commandWords } from './native.js';

const BINARY = join(root, 'target/release/dropreduce');
const PROFILE = join(root, 'target/perf.data');
const HERTZ = 5000;
const REPEATS = 5;
/** What runs under a file's lock. */
const LOCKED = /input::document::|Cutter>::cut|table::feed::|xml::walk::/;

/** The shares of all samples that were taken while no other thread ran, and under a file's lock. */
function profile(words) {
  execFileSync('perf', ['record', '-F', HERTZ, '-o', PROFILE, BINARY, ...words], { stdio: 'ignore' });
  const printed = execFileSync('perf', ['script', '-i', PROFILE, '-F', 'tid,time,ip,sym'], {
    maxBuffer: Infinity,
  });
  const lines = String(printed).trim().split('\n');
  const samples = lines.map((line) => line.trim().split(/:?\s+/, 2).map(Number));
  const isAlone = ([thread, time], index) =>
    samples
      .slice(Math.max(0, index - 3), index + 4)
      .every(([other, then]) => other === thread || Math.abs(then - time) > 1.5 / HERTZ);
  return [samples.filter(isAlone), lines.filter((line) => LOCKED.test(line))].map(
    ({ length }) => length / lines.length,
  );
}

console.log('| job | one thread | two | gain | alone | locked |\n|---|--:|--:|--:|--:|--:|');
for (const [name, job] of select(process.argv.slice(2))) {
  const paths = Object.fromEntries(Object.entries(job.tables).map(([table, name]) => [table, input(name)]));
  const words = (threads) => commandWords(job.request, paths, job.output ?? 'tsv', threads);
  const time = async (threads) =>
    median((await repeat(REPEATS, () => execFileSync(BINARY, words(threads), { stdio: 'ignore' }))).seconds);
  const [one, two] = [await time(1), await time(2)];
  const profiles = Array.from({ length: 3 }, () => profile(words(2)));
  const shares = [0, 1].map(
    (which) => `${(100 * median(profiles.map((shares) => shares[which]))).toFixed(1)}%`,
  );
  console.log(
    `| \`${name}\` | ${[one.toFixed(2), two.toFixed(2), `${(one / two).toFixed(2)}×`, ...shares].join(' | ')} |`,
  );
}
