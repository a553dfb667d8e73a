// Measures how each job's memory grows with its input: `node bench/scale.js [BINARY]`. Needs GNU time.
// It runs the command line on the first half of an input and on all of it, and prints the table of docs/scale.md.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stop } from '../scripts/programs.js';
import { filesOf, input } from './inputs.js';

const binary = process.argv[2] ?? 'target/release/dropreduce';
const recipe = (name, source, ...parameters) => [
  `\`${[name, ...parameters].join(' ')}\``,
  source,
  ['run', name, ...parameters.flatMap((parameter) => ['-p', parameter])],
];
const JOBS = [
  ...['programmes', 'top', 'ratings', 'flow', 'duplication'].map((name) => recipe(`tv-${name}`, 'tv')),
  recipe('tv-ratings', 'tv', 'per=minute'),
  recipe('tv-programmes', 'tv', 'overlaps=keep'),
  ...['clean', 'top', 'traffic'].map((name) => recipe(`access-${name}`, 'access.log')),
  recipe('url-log', 'urls.txt'),
  recipe('clean', 'sales.csv'),
  recipe('word-count', 'words.txt'),
  recipe('word-sort', 'words.txt'),
  ['SQL: totals by brand', 'sales.csv', ['sql', 'select brand, sum(units) from input group by brand']],
  ['SQL: sort every row', 'sales.csv', ['sql', 'select * from input order by price']],
];

const scratch = mkdtempSync(join(tmpdir(), 'dropreduce-scale-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

function firstHalf(files) {
  if (files.length > 1) return files.slice(0, files.length / 2);
  const [bytes, half] = [readFileSync(files[0]), join(scratch, 'half')];
  writeFileSync(half, bytes.subarray(0, bytes.indexOf('\n', bytes.length >> 1) + 1));
  return [half];
}

function measure(command, files) {
  const words = ['--format=%M', binary, ...command, ...files, '--quiet', '--threads', '2'];
  const { status, stderr, error } = spawnSync('time', words, { stdio: ['ignore', 'ignore', 'pipe'] });
  if (status !== 0) stop(`${command.join(' ')}: ${error?.message ?? stderr}`);
  const size = files.reduce((sum, file) => sum + statSync(file).size, 0);
  return { size: size / 1e6, peak: (Number(String(stderr).trim().split('\n').at(-1)) * 1024) / 1e6 };
}

console.log('| job | input, MB | peak, MB | MB for each further GB |\n|---|--:|--:|--:|');
for (const [name, source, command] of JOBS) {
  const files = filesOf(input(source));
  const [half, all] = [measure(command, firstHalf(files)), measure(command, files)];
  const growth = Math.max(0, ((all.peak - half.peak) / (all.size - half.size)) * 1000);
  console.log(
    `| ${name} | ${Math.round(all.size)} | ${Math.round(all.peak)} | ${Math.round(growth / 10) * 10} |`,
  );
}
