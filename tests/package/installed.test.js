// The packed tarball, installed outside the checkout, in each kind of application.

import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as vite from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { launch } from '../../scripts/browsers.js';
import { root } from '../../scripts/programs.js';
import { serve } from '../../scripts/serve.js';
import { TV, TV_TOP } from './inputs.js';

const app = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'dropreduce-')));
const ANSWER = { top: TV_TOP, total: [{ seconds: 650 }] };
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
let browser;
let tarball;

function call(program, ...words) {
  const { status, stdout, stderr } = spawnSync(program, words, {
    cwd: app,
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

const tool = (name, ...words) => call(join(root, 'node_modules/.bin', name), ...words);
const write = (name, content) => fs.writeFileSync(join(app, name), content);
const html = (script) => `<!doctype html><script type="module" src="${script}"></script>`;
const script = (source) => `import { open } from '${source}';
  globalThis.outcome = open({ threads: 2 }).then(async (analyzer) => {
    await analyzer.add('input', new Blob([${JSON.stringify(TV)}]));
    const top = await (await analyzer.run('tv-top', { n: 10 })).rows();
    const total = await (await analyzer.sql('select sum(seconds) as seconds from input')).rows();
    return { top, total, threads: analyzer.threads };
  });`;

function runInNode(code) {
  write('run.js', code);
  return call(process.execPath, 'run.js');
}

async function outcomeAt(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  await page.waitForFunction(() => 'outcome' in globalThis);
  return page.evaluate(() => globalThis.outcome);
}

async function hosted(folder, options) {
  const server = await serve(join(app, folder), options);
  onTestFinished(server.close);
  return server.url;
}

beforeAll(async () => {
  // Packed from a copy with no scripts, since npm 10 would build again in spite of --ignore-scripts.
  const source = join(app, 'source');
  for (const name of ['dist/lib', 'LICENSE', 'README.md'].filter((name) => fs.existsSync(join(root, name)))) {
    fs.cpSync(join(root, name), join(source, name), { recursive: true });
  }
  const manifest = JSON.parse(fs.readFileSync(join(root, 'package.json'), 'utf8'));
  fs.writeFileSync(join(source, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  [tarball] = JSON.parse(call('npm', 'pack', '--json', source));
  write('package.json', '{ "type": "module" }');
  call('npm', 'install', '--offline', '--no-audit', `./${tarball.filename}`);
  write('main.js', script('dropreduce'));
  write('index.html', html('./main.js'));
  browser = await launch('chromium');
});

afterAll(async () => {
  await browser?.close();
  fs.rmSync(app, { recursive: true });
});

test('the tarball holds only what runs, and publint and attw accept it', () => {
  const files = tarball.files
    .map(({ path }) => path)
    .filter((path) => !/\.d\.ts$|^README|^LICENSE/.test(path));
  const library = ['dictionary.bin', 'dropreduce.wasm', 'index.js', 'rare.wasm', 'worker.js'];
  expect(files.sort()).toEqual([...library.map((name) => `dist/lib/${name}`), 'package.json']);
  tool('publint', '--strict', tarball.filename);
  tool('attw', '--profile', 'esm-only', '--no-definitely-typed', tarball.filename);
});

test('Node runs it, and exits though the analyzer is still open', () => {
  const printed = runInNode(`import './main.js'; console.log(JSON.stringify(await outcome));`);
  expect(JSON.parse(printed)).toEqual({ ...ANSWER, threads: 2 });
});

test('importing it, as server-side rendering does, starts nothing', () => {
  const printed = runInNode(`const globals = Object.keys(globalThis).length;
    await import('dropreduce');
    console.log(process.report.getReport().workers.length, Object.keys(globalThis).length - globals);`);
  expect(printed.trim()).toBe('0 0');
});

test('fifty analyzers in Node leave no workers or memory behind', () => {
  const printed = runInNode(`import { open } from 'dropreduce';
    const closed = [];
    const cycle = async (times) => {
      while (times--) {
        closed.push(await open({ threads: 2 }));
        await closed.at(-1).sql('select count(distinct i) from (select explode(sequence(1, 500000)) as i)');
        await closed.at(-1).close();
      }
      return process.memoryUsage.rss();
    };
    const first = await cycle(10);
    console.log(JSON.stringify([(await cycle(40)) - first, process.report.getReport().workers.length]));`);
  const [growth, workers] = JSON.parse(printed);
  expect(workers).toBe(0);
  // Each analyzer uses over 20 MB.
  expect(growth).toBeLessThan(200e6);
});

test('a Vite app runs it in development', async () => {
  const server = await vite.createServer({
    root: app,
    logLevel: 'error',
    server: { host: '127.0.0.1', headers: ISOLATION },
  });
  onTestFinished(() => server.close());
  await server.listen();
  expect(await outcomeAt(server.resolvedUrls.local[0])).toEqual({ ...ANSWER, threads: 2 });
});

test('a Vite app runs it when built', async () => {
  await vite.build({ root: app, base: './', logLevel: 'error', build: { outDir: 'vite' } });
  expect(await outcomeAt(await hosted('vite', { base: '/sub/', isolated: true }))).toEqual({
    ...ANSWER,
    threads: 2,
  });
});

test('a webpack app runs it', async () => {
  const config = {
    context: app,
    entry: './main.js',
    mode: 'production',
    output: { path: join(app, 'webpack') },
    performance: false,
  };
  const { errors, warnings } = (await promisify(webpack)(config)).toJson('errors-warnings');
  expect([...errors, ...warnings]).toEqual([]);
  write('webpack/index.html', '<!doctype html><script src="main.js"></script>');
  expect(await outcomeAt(await hosted('webpack', { isolated: true }))).toEqual({ ...ANSWER, threads: 2 });
});

test.each([
  { origin: 'its own', isolated: true },
  { origin: 'another', isolated: true },
  { origin: 'another', isolated: false },
])('a plain module runs it from $origin origin (isolated: $isolated)', async ({ origin, isolated }) => {
  const cdn =
    origin === 'another' ? await hosted('.', { headers: { 'Access-Control-Allow-Origin': '*' } }) : './';
  write('plain.js', script(`${cdn}node_modules/dropreduce/dist/lib/index.js`));
  write('plain.html', html('plain.js'));
  expect(await outcomeAt(`${await hosted('.', { isolated })}plain.html`)).toEqual({
    ...ANSWER,
    threads: isolated ? 2 : 1,
  });
});

test('the types fit what the engine really answers, and refuse wrong recipes', () => {
  const replies = runInNode(`import { open } from 'dropreduce';
    const analyzer = await open();
    const Drop = await analyzer.addDrop(new Blob([${JSON.stringify(`${TV}<GHApp><WIC\n`)}]));
    const result = await analyzer.run('tv-top');
    const download = result.export('hive');
    await download.pipeTo(new WritableStream());
    const replies = { Drop, Report: result.report, Inspection: await analyzer.inspect(), TableInfo: await result.asTable('top'),
      Written: download.written, 'Recipe[]': await analyzer.recipes(), 'SqlFunction[]': await analyzer.functions() };
    for (const [type, value] of Object.entries(replies)) console.log('(' + JSON.stringify(value) + ') satisfies types.' + type + ';');`);
  write(
    'check.ts',
    `import * as types from 'dropreduce';
    ${replies}
    const analyzer = await types.open();
    await analyzer.run('tv-top', { n: 3, by: 'viewers' });
    // @ts-expect-error
    await analyzer.run('tv-tops');
    // @ts-expect-error
    await analyzer.run('tv-top', { by: 'colour' });`,
  );
  tool('tsc', '--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', 'check.ts');
});

test("the API reference's examples print what they say", () => {
  const reference = fs.readFileSync(join(root, 'docs/api.md'), 'utf8');
  const examples = Array.from(reference.matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
  // They build on one another, and each `// →` gives the line that the statement before it prints.
  const code = examples.join('\n');
  const promised = Array.from(code.matchAll(/\/\/ → (.*)/g), ([, line]) => line);
  expect(promised.length).toBeGreaterThan(5);
  const oneLine = `(await import('node:util')).inspect.defaultOptions.breakLength = Infinity;`;
  expect(
    runInNode(oneLine + code)
      .trimEnd()
      .split('\n'),
  ).toEqual(promised);
});
