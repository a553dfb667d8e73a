import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launch } from '../../scripts/browsers.js';
import { root } from '../../scripts/programs.js';
import { serve } from '../../scripts/serve.js';
import { accessLog, sales, tvLogs, urlLog, words } from '../../web/samples/index.js';
import { ENDLESS, salesTable, TV, TV_TOP } from './inputs.js';

const SALES = salesTable(400_000);
const PAGE = `<!doctype html><input type="file" multiple><script type="module">
  import { open } from './index.js';
  const rows = async (analyzer, sql) => (await analyzer.sql(sql)).rows();
  const failure = (promise) => promise.then(() => ({}), ({ name, code, message }) => ({ name, code, message }));
  globalThis.kit = { open, rows, failure, chosen: () => document.querySelector('input').files };
</script>`;

const browsers = {};
beforeAll(async () => {
  for (const name of ['chromium', 'firefox']) browsers[name] = await launch(name);
});
afterAll(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** A page beside a copy of the library, which `damage` may change first. */
async function visit({ browser = 'chromium', isolated = true, damage, headers } = {}) {
  const site = fs.mkdtempSync(join(tmpdir(), 'dropreduce-'));
  fs.cpSync(join(root, 'dist/lib'), site, { recursive: true });
  fs.writeFileSync(join(site, 'index.html'), PAGE);
  damage?.(site);
  const server = await serve(site, { isolated, headers });
  const page = await browsers[browser].newPage();
  onTestFinished(async () => {
    await page.close();
    await server.close();
    fs.rmSync(site, { recursive: true });
  });
  await page.goto(server.url);
  const choose = async (contents) => {
    const paths = contents.map((_, index) => join(site, `part-${index}.csv`));
    for (const [index, path] of paths.entries()) fs.writeFileSync(path, contents[index]);
    await (await page.$('input')).uploadFile(...paths);
    return paths;
  };
  return { page, choose, site };
}

const beforeWorker = (code) => (site) =>
  fs.writeFileSync(join(site, 'worker.js'), `${code};${fs.readFileSync(join(site, 'worker.js'))}`);

describe.each([
  { browser: 'chromium', isolated: true },
  { browser: 'chromium', isolated: false },
  { browser: 'firefox', isolated: true },
  { browser: 'firefox', isolated: false },
])('$browser, isolated: $isolated', (host) => {
  test('reads files of every size on as many threads as it may', async () => {
    const { page, choose } = await visit(host);
    const small = salesTable(10);
    await choose([SALES.text, ...Array(40).fill(small.text), '', SALES.text]);
    const seen = await page.evaluate(async () => {
      const analyzer = await kit.open({ threads: 3 });
      await analyzer.add('input', kit.chosen());
      let progress;
      const result = await analyzer.sql('select sum(units) as units from input', {
        onProgress: (now) => (progress = now),
      });
      const exported = await new Response(analyzer.export({ sql: 'select units from input' }, 'tsv')).text();
      const units = exported
        .split('\n')
        .slice(1)
        .reduce((sum, line) => sum + Number(line), 0);
      return { threads: analyzer.threads, report: result.report, rows: await result.rows(), units, progress };
    });
    const units = 2 * SALES.units + 40 * small.units;
    expect(seen).toMatchObject({ threads: host.isolated ? 3 : 1, rows: [{ units }], units });
    expect(seen.report.threads > 1).toBe(host.isolated);
    expect(seen.progress).toEqual({ bytes: seen.report.bytes, total: seen.report.bytes });
  });

  test('tables, views and results outlive an abort', async () => {
    const { page } = await visit(host);
    const seen = await page.evaluate(
      async (tv, endless) => {
        const analyzer = await kit.open();
        await analyzer.addDrop(new File([tv], 'a.txt'));
        await analyzer.sql('create temporary view long as select * from input where seconds > 200');
        const top = await analyzer.run('tv-top');
        await top.asTable('top');
        const { code } = await kit.failure(analyzer.sql(endless, { signal: AbortSignal.timeout(200) }));
        const counts = await kit.rows(
          analyzer,
          'select count(*) as n from long union all select sum(viewers) from top',
        );
        return { code, counts, top: await top.rows() };
      },
      TV,
      ENDLESS,
    );
    expect(seen).toEqual({ code: 'aborted', counts: [{ n: 2 }, { n: 3 }], top: TV_TOP });
  });

  test('a trap fails one call', async () => {
    // The engine believes that it has gigabytes, so an allocation fails before any budget does.
    const damage = beforeWorker(`{const { Memory } = WebAssembly;
      WebAssembly.Memory = function (limits) { return new Memory({ ...limits, maximum: 1500 }) }}`);
    const { page } = await visit({ ...host, damage });
    const seen = await page.evaluate(async (tv) => {
      const analyzer = await kit.open({ threads: 2 });
      await analyzer.add('input', new Blob([tv]));
      const sql =
        'with n as (select explode(sequence(1, 9000)) i) select count(distinct a.i * 9000 + b.i) from n a cross join n b';
      return {
        error: await kit.failure(analyzer.sql(sql)),
        top: await (await analyzer.run('tv-top')).rows(),
      };
    }, TV);
    expect(seen).toMatchObject({ error: { name: 'DropreduceError', code: 'memory' }, top: TV_TOP });
  });

  test('a file that has vanished is named', async () => {
    const { page, choose } = await visit(host);
    const paths = await choose(Array(5).fill('a,b\n1,2\n'));
    await page.evaluate(async () => {
      globalThis.analyzer = await kit.open();
      await analyzer.add('input', kit.chosen());
    });
    fs.rmSync(paths[3]);
    const error = await page.evaluate(() => kit.failure(analyzer.sql('select sum(a) from input')));
    expect(error).toMatchObject({ code: 'input', message: expect.stringContaining('part-3.csv') });
  });

  test('a saved table is there after a reload', async () => {
    const { page } = await visit(host);
    const clash = await page.evaluate(async (tv) => {
      const analyzer = await kit.open();
      await analyzer.add('input', new Blob([tv]));
      await analyzer.saved.save('Top', await analyzer.sql('select 1 as old'));
      await analyzer.saved.save('Top', await analyzer.run('tv-top'), { replace: true });
      return kit.failure(analyzer.saved.save('top', await analyzer.sql('select 2 as other')));
    }, TV);
    await page.reload();
    const seen = await page.evaluate(async () => {
      const analyzer = await kit.open();
      const listed = (await analyzer.saved.list()).map(({ name, rowCount }) => [name, rowCount]);
      await analyzer.saved.load('top');
      const rows = await kit.rows(analyzer, 'select * from top');
      await analyzer.saved.delete('top');
      return { listed, rows, left: await analyzer.saved.list() };
    });
    expect({ clash: clash.code, ...seen }).toEqual({
      clash: 'exists',
      listed: [['Top', 2]],
      rows: TV_TOP,
      left: [],
    });
  });

  test('workbooks work, though their code loads late', async () => {
    const { page } = await visit(host);
    const rows = await page.evaluate(async (tv) => {
      const analyzer = await kit.open();
      await analyzer.add('input', new Blob([tv]));
      await analyzer.add('sheet', await new Response(analyzer.export({ recipe: 'tv-top' }, 'xlsx')).blob());
      return kit.rows(analyzer, 'select * from sheet');
    }, TV);
    expect(rows).toEqual(TV_TOP);
  });

  test('the dictionary is fetched when Chinese is first met, and again if that failed', async () => {
    const { page, site } = await visit(host);
    const count = (text) =>
      page.evaluate(async (text) => {
        globalThis.analyzer ??= await kit.open();
        await analyzer.add('input', new Blob([text]));
        return analyzer.run('word-count', { n: 1 }).then(
          (result) => result.rows(),
          ({ message }) => message,
        );
      }, text);
    fs.renameSync(join(site, 'dictionary.bin'), join(site, 'aside'));
    expect(await count('to be or not to')).toEqual([{ word: 'to', count: 2 }]);
    expect(await count('我们喜欢北京。我们学习。')).toContain('dictionary.bin');
    fs.renameSync(join(site, 'aside'), join(site, 'dictionary.bin'));
    expect(await count('我们喜欢北京。我们学习。')).toEqual([{ word: '我们', count: 2 }]);
  });
});

describe('starting', () => {
  const remove = (name) => (site) => fs.rmSync(join(site, name));

  test.each([
    ['a missing wasm', { damage: remove('dropreduce.wasm') }, /dropreduce\.wasm.*404/],
    [
      'a page in place of the wasm',
      { damage: (site) => fs.writeFileSync(join(site, 'dropreduce.wasm'), PAGE) },
      /dropreduce\.wasm/,
    ],
    ['a missing worker', { damage: remove('worker.js') }, /worker\.js/],
    [
      'a thread that fails',
      {
        damage: beforeWorker(
          'addEventListener("message", ({ data }) => { if (data.type === "compute") WebAssembly.instantiate = null })',
        ),
      },
      /could not start/,
    ],
    ['a policy against workers', { headers: { 'Content-Security-Policy': "worker-src 'none'" } }, /worker/],
    [
      'a policy against wasm',
      { headers: { 'Content-Security-Policy': "script-src 'self' 'unsafe-inline'" } },
      /wasm-unsafe-eval/,
    ],
  ])('%s is an error that says what to do', async (_, site, advice) => {
    const { page } = await visit(site);
    const error = await page.evaluate(() => kit.failure(kit.open()));
    expect(error).toEqual({
      name: 'DropreduceError',
      code: 'startup',
      message: expect.stringMatching(advice),
    });
  });

  test('usual jobs do without rare.wasm', async () => {
    const { page } = await visit({ damage: remove('rare.wasm') });
    const samples = [
      tvLogs({ boxes: 20, days: 1 }),
      accessLog({ lines: 500 }),
      urlLog({ lines: 500 }),
      sales({ rows: 500 }),
      words({ count: 500 }),
    ];
    const texts = samples.map((pieces) => Array.from(pieces, ({ text }) => text).join(''));
    const counts = await page.evaluate(async (texts) => {
      const analyzer = await kit.open();
      const counts = [];
      for (const text of texts) {
        const { recipes, delimiter } = await analyzer.add('input', new Blob([text]));
        await new Response(analyzer.export({ sql: 'select * from input order by 1' }, 'csv')).blob();
        const fitting = recipes.filter((recipe) => recipe !== 'url-log' || delimiter === '|');
        for (const recipe of fitting) counts.push((await analyzer.run(recipe)).report.rows);
      }
      return counts;
    }, texts);
    expect(counts.filter(Boolean).length).toBeGreaterThan(10);
  });

  test('a browser without SIMD is told so', async () => {
    const { page } = await visit();
    const error = await page.evaluate(() => {
      WebAssembly.validate = (bytes) => !bytes.includes(0x7b);
      return kit.failure(kit.open());
    });
    expect(error).toMatchObject({ code: 'unsupported', message: expect.stringContaining('SIMD') });
  });

  test('a device that refuses 4 GB of memory gets less', async () => {
    const damage = beforeWorker(`{const { Memory } = WebAssembly;
      WebAssembly.Memory = function (limits) { if (limits.maximum > 8192) throw new RangeError(); return new Memory(limits) }}`);
    const { page } = await visit({ damage });
    expect(await page.evaluate(async () => kit.rows(await kit.open(), 'select 1 as one'))).toEqual([
      { one: 1 },
    ]);
  });

  test('fifty analyzers leave no workers behind', async () => {
    const { page } = await visit();
    const session = await browsers.chromium.target().createCDPSession();
    const workers = async () =>
      (await session.send('Target.getTargets')).targetInfos.filter(({ type }) => type === 'worker').length;
    await page.evaluate(async () => {
      // Closed analyzers stay reachable, so nothing is left to garbage collection.
      globalThis.analyzers = [];
      while (analyzers.length < 50) {
        await analyzers.at(-1)?.close();
        analyzers.push(await kit.open({ threads: 2 }));
        await kit.rows(analyzers.at(-1), 'select 1');
      }
    });
    await expect.poll(workers, { timeout: 30_000 }).toBe(3);
    await page.evaluate(() => analyzers.at(-1).close());
    await expect.poll(workers, { timeout: 30_000 }).toBe(0);
  });
});
