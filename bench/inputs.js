// The benchmark's inputs, generated on first use. `node bench/inputs.js NAME...` prints their paths.

import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cache } from '../scripts/cache.js';
import { run } from '../scripts/programs.js';
import { nativeRust } from '../scripts/toolchain.js';
import { accessLog, customers, orders, sales, tvLogs, urlLog, words } from '../web/samples/index.js';

export const folder = process.env.DROPREDUCE_DATA ?? join(cache, 'data');

/** The files of a folder in name order, or the one file. */
export function filesOf(path) {
  if (fs.statSync(path).isFile()) return [path];
  return fs
    .readdirSync(path)
    .sort()
    .flatMap((name) => filesOf(join(path, name)));
}

const file = (pieces) => (target) => {
  for (const { text } of pieces()) fs.appendFileSync(target, text);
};

const tree = (pieces) => (target) => {
  for (const { path, text } of pieces()) {
    const place = join(target, path.slice(path.indexOf('/')));
    fs.mkdirSync(dirname(place), { recursive: true });
    fs.appendFileSync(place, text);
  }
};

/** What a system tool prints, given another input's files. */
const piped =
  (source, command, ...options) =>
  (target) => {
    const output = fs.openSync(target, 'w');
    execFileSync(command, [...options, ...filesOf(input(source))], { stdio: ['ignore', output, 'inherit'] });
    fs.closeSync(output);
  };

/** The first rows of another input, as the command line writes them. */
const exported = (source, format, rows) => (target) => {
  const query = ['sql', `select * from input limit ${rows}`, input(source), '--to', format, '-o', target];
  run('cargo', ['run', '--quiet', '--release', '--', ...query, '--quiet'], nativeRust());
};

/** Copies of another input end to end. A header is written once. */
const repeated = (source, copies) => (target) => {
  const bytes = fs.readFileSync(input(source));
  const body = bytes.subarray(source.endsWith('.csv') ? bytes.indexOf('\n') + 1 : 0);
  for (let copy = 0; copy < copies; copy++) fs.appendFileSync(target, copy ? body : bytes);
};

function* edited(pieces, edit) {
  for (const { path, text } of pieces) yield { path, text: edit(text) };
}

function* scattered(pieces, linesPerFile) {
  let count = 0;
  for (const { text } of pieces) {
    for (const part of text.match(new RegExp(`(.*\n){1,${linesPerFile}}`, 'g'))) {
      yield { path: `parts/${String(count++).padStart(5, '0')}.log`, text: part };
    }
  }
}

const fewerSales = (format) => sales({ rows: 2_000_000, format });
const quoteAll = (text) =>
  text.replaceAll(/"[^"]*"|[^,\n]+/g, (cell) => (cell[0] === '"' ? cell : `"${cell}"`));
const widen = (text) =>
  text.replaceAll(/.+/g, (line) => {
    const filler = (_, column) =>
      line.startsWith('date') ? `extra${column}` : (line.length * column) % 1000;
    return `${line},${Array.from({ length: 94 }, filler)}`;
  });
const punctuate = (text) =>
  text.replaceAll(/^([a-m])(\w+ \w+)/gm, (_, first, rest) => `“${first.toUpperCase()}${rest},”`);

const INPUTS = {
  tv: tree(tvLogs),
  'tv.txt': piped('tv', 'cat'),
  'tv-1mb.txt': file(() => tvLogs({ boxes: 90, days: 1 })),
  'tv-reordered.txt': file(() =>
    edited(tvLogs({ days: 2 }), (text) => text.replaceAll(/(e="[\d:]+") (s="[\d:]+")/g, '$2 $1')),
  ),
  'tv-70-days': tree(() => tvLogs({ days: 70 })),
  'sales.csv': file(sales),
  'sales-1mb.csv': file(() => sales({ rows: 22_000 })),
  'sales-2m.csv': file(fewerSales),
  'sales-10gb.csv': repeated('sales.csv', 37),
  'sales-crlf.csv': file(() => edited(fewerSales(), (text) => text.replaceAll('\n', '\r\n'))),
  'sales-quoted.csv': file(() => edited(fewerSales(), quoteAll)),
  'sales-wide.csv': file(() => edited(sales({ rows: 400_000 }), widen)),
  'sales.jsonl': file(() => fewerSales('jsonl')),
  'sales.xml': file(() => fewerSales('xml')),
  'sales.csv.gz': piped('sales.csv', 'gzip', '-c'),
  'sales.csv.bz2': piped('sales-2m.csv', 'bzip2', '-c'),
  'sales.zip': piped('sales-2m.csv', 'zip', '-qj', '-'),
  'sales.arrow': exported('sales-2m.csv', 'arrow', 2_000_000),
  'sales-hive': exported('sales-2m.csv', 'hive', 2_000_000),
  'sales.xlsx': exported('sales-2m.csv', 'xlsx', 300_000),
  'sales-gbk.csv': piped('sales-2m.csv', 'iconv', '-f', 'UTF-8', '-t', 'GBK'),
  'access.log': file(accessLog),
  'access-located.log': file(() => accessLog({ lines: 400_000, located: true })),
  'access-1mb.log': file(() => accessLog({ lines: 5000 })),
  'access-10gb.log': repeated('access.log', 30),
  'access-parts': tree(() => scattered(accessLog(), 80)),
  'urls.txt': file(urlLog),
  'words.txt': file(words),
  'words-1mb.txt': file(() => words({ count: 150_000 })),
  'words-2gb.txt': repeated('words.txt', 10),
  'prose.txt': file(() => edited(words({ count: 15_000_000 }), punctuate)),
  'orders.csv': file(orders),
  'orders-5m.csv': file(() => orders({ rows: 5_000_000 })),
  'orders-hot.csv': file(() => orders({ rows: 5_000_000, customers: 1 })),
  'customers.csv': file(customers),
};

/** The path of an input, which is there whole or not at all. */
export function input(name) {
  if (!Object.hasOwn(INPUTS, name))
    throw new Error(`No input ${name}. There are: ${Object.keys(INPUTS).join(' ')}`);
  const path = join(folder, name);
  if (!fs.existsSync(path)) {
    console.error(`Generating ${basename(path)}`);
    const partial = `${path}.partial`;
    fs.mkdirSync(folder, { recursive: true });
    fs.rmSync(partial, { recursive: true, force: true });
    INPUTS[name](partial);
    fs.renameSync(partial, path);
  }
  return path;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const name of process.argv.slice(2)) console.log(input(name));
}
