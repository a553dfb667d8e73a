import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest';
import { DropreduceError, open } from '../../dist/lib/index.js';
import { ENDLESS, salesTable, TV, TV_TOP } from './inputs.js';

const folder = fs.mkdtempSync(join(tmpdir(), 'dropreduce-'));
const SALES = salesTable(300_000);
let analyzer;

const rows = async (sql) => (await analyzer.sql(sql)).rows();
const failure = (promise) =>
  promise.then(
    () => expect.unreachable('it should have failed'),
    (error) => error,
  );
const csv = (...lines) => new Blob([lines.join('\n')]);
const write = (name, content) => {
  fs.mkdirSync(join(folder, name, '..'), { recursive: true });
  fs.writeFileSync(join(folder, name), content);
  return join(folder, name);
};

beforeEach(async () => {
  analyzer = await open({ threads: 2, timezone: 'Asia/Shanghai' });
});
afterEach(() => analyzer.close());
afterAll(() => fs.rmSync(folder, { recursive: true }));

describe('inputs', () => {
  test.each([
    ['a Blob', () => new Blob([TV])],
    ['a File', () => new File([TV], 'a.txt')],
    ['a Uint8Array', () => new TextEncoder().encode(TV)],
    ['a placed file', () => ({ path: 'week/a.txt', file: new Blob([TV]) })],
    ['a path', () => write('tv.txt', TV)],
    ['a folder', () => join(write('week/day/a.txt', TV), '../..')],
    [
      'a mixed list',
      () => TV.split(/(?<=\n)/).map((line, index) => (index ? new Blob([line]) : write('first', line))),
    ],
  ])('%s', async (_, make) => {
    expect(await analyzer.add('input', make())).toMatchObject({
      format: 'tv',
      recipes: expect.arrayContaining(['tv-top']),
    });
    expect(await (await analyzer.run('tv-top')).rows()).toEqual(TV_TOP);
  });

  test('small, empty and large blobs in one table keep their bytes and order', async () => {
    const sizes = [...Array(700).fill(3), 0, 1_200_000, 0, 5, 300_000, ...Array(700).fill(1)];
    let next = 0;
    const files = sizes.map(
      (size) =>
        new Blob(
          Array.from({ length: size }, () => `${next++}\n`)
            .join('')
            .match(/.{1,99999}/gs) ?? [],
        ),
    );
    await analyzer.add('input', files, { format: 'text' });
    const expected = `line\n${Array.from({ length: next }, (_, number) => `${number}\n`).join('')}`;
    expect((await text(analyzer.export({ sql: 'select line from input' }, 'tsv'))) === expected).toBe(true);
  });

  test('a drop sorts itself into tables, and takes no name that is in use', async () => {
    const files = [new File([TV], 'a.txt'), new File([SALES.text], 'sales.csv')];
    const names = async (files) =>
      (await analyzer.addDrop(files)).tables.map(({ name, format }) => `${name}:${format}`);
    expect(await names([files[0]])).toEqual(['input:tv']);
    expect((await names(files))[0]).toMatch(/:csv$/);
    await names(files);
    expect(await analyzer.tables()).toHaveLength(5);
  });

  test('options can be corrected, and a wrong one changes nothing', async () => {
    await analyzer.add('t', csv('a;b', '1;2', '3;4'));
    expect(await analyzer.inspect('T', { rows: 1 })).toMatchObject({
      delimiter: ';',
      rows: [{ a: 1, b: 2 }],
    });
    await analyzer.configure('t', { header: false });
    expect((await failure(analyzer.configure('t', { format: 'pdf' }))).code).toBe('usage');
    expect(await rows('select c1 from t')).toEqual([{ c1: 'a' }, { c1: '1' }, { c1: '3' }]);
    await analyzer.remove('t');
    expect((await failure(rows('select * from t'))).code).toBe('query');
  });

  test('a file that is missing or has changed is named', async () => {
    expect(await failure(analyzer.add('t', join(folder, 'absent.csv')))).toMatchObject({
      code: 'input',
      message: expect.stringContaining('absent.csv'),
    });
    await analyzer.add('t', write('changing.csv', 'a,b\n1,2\n'));
    write('changing.csv', 'a,b\n1,2\n3,4\n');
    expect(await failure(rows('select * from t'))).toMatchObject({
      code: 'input',
      message: expect.stringMatching(/changing\.csv.*changed/),
    });
  });

  test('every reject can be downloaded', async () => {
    await analyzer.add('input', new Blob([`${TV}<GHApp><WIC stbNum="9\n`.repeat(500)]));
    const rejects = (await text(analyzer.rejects())).trimEnd().split('\n');
    expect(rejects.map((line) => JSON.parse(line).line)).toEqual(
      Array.from({ length: 500 }, (_, index) => 4 * index + 4),
    );
    expect((await failure(analyzer.sql('select count(*) from input', { strict: true }))).code).toBe('input');
  });

  test('a request has the rejects of its own way of reading', async () => {
    await analyzer.add('input', new Blob([`a,b\n${'x,1\n'.repeat(9)}y,2,3\n`]));
    expect(JSON.parse(await text(analyzer.rejects({ sql: 'select a from input' }))).line).toBe(11);
    expect(await text(analyzer.rejects({ recipe: 'clean' }))).toBe('');
  });

  test('the list of tables has the types that reading has widened', async () => {
    const lines = `n\n${'1\n'.repeat(2_000_000)}2.5\n${'1\n'.repeat(3_000_000)}`;
    expect((await analyzer.add('late', new Blob([lines]))).columns[0].type).toBe('BIGINT');
    await rows('select sum(n) from late');
    expect((await analyzer.tables()).find(({ name }) => name === 'late').columns[0].type).toBe('DOUBLE');
  });
});

describe('results', () => {
  test('values arrive as their JavaScript types', async () => {
    const [row] =
      await rows(`select 9007199254740991 safe, -9007199254740993 big, 0.1 + 1e0 real, sqrt(-1) nan, null none,
      true yes, date '2012-09-17' day, from_unixtime(0) zoned, split('a "b"', ' ') list, 1 safe, 2 __proto__`);
    expect(Object.entries(row)).toEqual([
      ['safe', 9007199254740991],
      ['big', -9007199254740993n],
      ['real', 1.1],
      ['nan', NaN],
      ['none', null],
      ['yes', true],
      ['day', '2012-09-17'],
      ['zoned', '1970-01-01 08:00:00'],
      ['list', ['a', '"b"']],
      ['safe_2', 1],
      ['__proto__', 2],
    ]);
  });

  test('a result pages, exports and becomes a table that outlives it', async () => {
    const result = await analyzer.sql('select explode(sequence(0, 24999)) as i');
    expect(await result.rows(24_998, 10)).toEqual([{ i: 24_998 }, { i: 24_999 }]);
    expect((await result.rows()).every(({ i }, index) => i === index)).toBe(true);
    const download = result.export('jsonl', { compress: 'gz' });
    expect(gunzipSync(await buffer(download)).toString()).toMatch(/^{"i":0}\n.*{"i":24999}\n$/s);
    expect([download.extension, download.written.report.rows]).toEqual(['jsonl.gz', 25_000]);
    await result.asTable('numbers');
    await result.release();
    expect((await failure(result.rows())).code).toBe('closed');
    expect(await rows('select max(i) as i from numbers')).toEqual([{ i: 24_999 }]);
  });

  test.each([
    ['csv', 'gz'],
    ['jsonl', 'bz2'],
    ['arrow', undefined],
    ['xlsx', undefined],
  ])('%s (%s) reads back as it was written', async (format, compress) => {
    await analyzer.add('input', new Blob([salesTable(20_000).text]));
    const sql = 'select * from input';
    const written = await rows(sql);
    await analyzer.add('input', await buffer(analyzer.export({ sql }, format, { compress })));
    expect(await rows(sql)).toEqual(written);
  });

  test('a result that is too large to keep runs again, on the tables that it first saw', async () => {
    await analyzer.close();
    analyzer = await open({ threads: 2, memoryLimit: 96 << 20 });
    const numbers = Array.from({ length: 2_000_000 }, (_, number) => number);
    await analyzer.add('input', new Blob([`i\n${numbers.join('\n')}`]));
    await analyzer.sql('create temporary view doubled as select i, 2 * i as j, 3 * i as k from input');
    const result = await analyzer.sql('select * from doubled');
    expect([result.kept, result.rowCount]).toEqual([false, 2_000_000]);
    expect(await result.rows(1_500_000, 1)).toEqual([{ i: 1_500_000, j: 3_000_000, k: 4_500_000 }]);

    await analyzer.add('input', csv('i', '7', '8'));
    expect(await result.rows(3, 1)).toEqual([{ i: 3, j: 6, k: 9 }]);
    expect((await text(result.export('tsv'))).split('\n').at(-2)).toBe('1999999\t3999998\t5999997');
    expect(await rows('select i from input')).toEqual([{ i: 7 }, { i: 8 }]);
  });

  test('an export waits for its reader, and stops when that gives up', async () => {
    await analyzer.add('input', Array(8).fill(new Blob([SALES.text])));
    await rows(
      'select count(*), max(date), max(brand), max(model), max(city), max(units), max(price) from input',
    );
    let progress;
    const onProgress = (latest) => (progress = latest);
    const reader = analyzer.export({ sql: 'select * from input' }, 'jsonl', { onProgress }).getReader();
    await reader.read();
    await pause(1500);
    expect(progress.bytes).toBeLessThan(progress.total * 0.8);
    await reader.cancel();
    expect(await rows('select sum(units) as units from input')).toEqual([{ units: 8 * SALES.units }]);
  });

  test('twenty runs take no more memory than a few', async () => {
    const run = async (times) => {
      for (let time = 0; time < times; time++) {
        await analyzer.add('input', new Blob([SALES.text]));
        await (await analyzer.sql('select * from input order by price')).release();
      }
      return (await analyzer.memory()).used;
    };
    const few = await run(3);
    expect(await run(20)).toBeLessThan(few + (4 << 20));
  });
});

describe('failures', () => {
  test('an error has a code, and a span in UTF-16 units', async () => {
    await analyzer.add('input', csv('名称,units', 'a,1'));
    const sql = "select '😀', 名称, unist from input";
    for (const error of [await failure(analyzer.check(sql)), await failure(analyzer.sql(sql))]) {
      expect(error).toBeInstanceOf(DropreduceError);
      expect([error.code, sql.slice(error.span.start, error.span.end)]).toEqual(['query', 'unist']);
    }
  });

  test.each([
    ['an unknown recipe', () => analyzer.run('tv-tops')],
    ['an unknown parameter', () => analyzer.run('tv-top', { m: 3 })],
    ['an unknown format', () => text(analyzer.export({ sql: 'select 1' }, 'pdf'))],
    ['an input of another type', () => analyzer.add('t', 42)],
    ['a query that is not text', () => analyzer.sql(undefined)],
    ['a negative offset', async () => (await analyzer.sql('select 1')).rows(-1)],
    ['an unknown time zone', () => open({ timezone: 'Mars/Olympus' })],
    ['no threads', () => open({ threads: 0 })],
  ])('%s is a usage error', async (_, call) => {
    await analyzer.add('input', new Blob([TV]));
    expect(await failure(call())).toMatchObject({ name: 'DropreduceError', code: 'usage' });
    expect(await rows('select count(*) as n from input')).toEqual([{ n: 3 }]);
  });

  test('calls queue in order, and one that is aborted while it waits never starts', async () => {
    const waiting = new AbortController();
    const calls = [
      analyzer.add('t', csv('a', '1', '2')),
      analyzer.sql('select sum(a) as a from t'),
      analyzer.add('t', csv('a', '5', '6'), {}, { signal: waiting.signal }),
      analyzer.sql('select sum(a) as a from t'),
    ];
    waiting.abort();
    expect((await failure(calls[2])).code).toBe('aborted');
    for (const call of [calls[1], calls[3]]) expect(await (await call).rows()).toEqual([{ a: 3 }]);
  });

  test('a job past the memory limit fails, and the next one works', async () => {
    await analyzer.close();
    analyzer = await open({ threads: 2, memoryLimit: 48 << 20 });
    const error = await failure(
      rows(
        'with n as (select explode(sequence(1, 5000)) i) select count(distinct a.i * 5000 + b.i) from n a cross join n b',
      ),
    );
    expect(error.code).toBe('memory');
    expect(await rows('select 1 as one')).toEqual([{ one: 1 }]);
  });

  test('closing fails the running call and all later ones', async () => {
    const running = failure(analyzer.sql(ENDLESS));
    await pause(100);
    await analyzer.close();
    expect([(await running).code, (await failure(analyzer.tables())).code]).toEqual(['closed', 'closed']);
  });

  test('saved tables say that they need a browser', async () => {
    expect((await failure(analyzer.saved.list())).code).toBe('storage');
  });
});

test('Chinese is segmented with the dictionary in the package', async () => {
  await analyzer.add('input', new Blob(['我们喜欢北京。我们学习数据。\n']));
  expect(await (await analyzer.run('word-count', { n: 1 })).rows()).toEqual([{ word: '我们', count: 2 }]);
});
