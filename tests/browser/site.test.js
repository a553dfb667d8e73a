import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import axe from 'axe-core';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../scripts/serve.js';
import { ACCESS, evening, PROSE, SALES, URLS } from './inputs.js';
import { SITE, useSite } from './visit.js';

const visit = useSite();

test('each sample opens its dashboard', async () => {
  const { page, settle } = await visit();
  const samples = {
    'Set-top-box logs': 'TV viewing',
    'Web access logs': 'Web access log',
    'URL logs': 'URL log',
    'Any table': 'Table',
    'Plain text': 'Text',
  };
  for (const [sample, title] of Object.entries(samples)) {
    await page.getByRole('button', { name: sample }).click();
    await settle();
    expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(title);
    expect(await page.locator('.notice, .skeleton, .empty').count(), sample).toBe(0);
    await page.getByRole('button', { name: 'dropreduce' }).click();
  }
});

test('under 100 kB of gzipped script loads before a drop, also in Chinese', async () => {
  const { page, settle } = await visit({ locale: 'zh-CN', serviceWorkers: 'block' });
  const scripts = new Set(['service-worker.js']);
  page.on('request', (request) => scripts.add(request.url().slice(page.url().length)));
  await page.reload({ waitUntil: 'networkidle' });
  await settle('idle');
  const names = [...scripts].filter((name) => name.endsWith('.js'));
  expect(names).toContainEqual(expect.stringMatching(/assets\/worker/));
  const sizes = await Promise.all(
    names.map(async (name) => gzipSync(await readFile(join(SITE, name))).length),
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(100_000);
});

test('a wrong file is named, and the next one works', async () => {
  const site = await visit();
  await site.choose({ 'photo.png': Buffer.from(`89504e470d0a1a0a${'00ff0001'.repeat(200)}`, 'hex') });
  await site.settle('error');
  expect(await site.page.getByRole('alert').textContent()).toContain('photo.png');
  await site.open({ 'sales.csv': SALES });
  expect(await site.totals()).toEqual(['6', '4']);
});

test.each(['allow', 'block'])(
  'Cancel stops a job and the next one works (service workers: %s)',
  async (serviceWorkers) => {
    const site = await visit({ serviceWorkers });
    await site.open({ 'ids.csv': `id\n${Array.from({ length: 100_000 }, (_, id) => id).join('\n')}` });
    await site.go('sql');
    await site.page
      .getByRole('textbox', { name: 'SQL' })
      .fill('select max(a.id * b.id % 977) from input a cross join input b');
    await site.button('Run').click();
    await site.button('Cancel').click();
    await site.settle('idle');
    await site.runSql('select count(*) from input');
    expect(await site.cells('Result')).toEqual([['100000']]);
  },
);

test('a link holds filters and queries, and waits for files', async () => {
  const first = await visit();
  await first.open({ 'sales.csv': SALES });
  await first.click('Pear', first.panel('brand'));
  await first.go('sql');
  await first.runSql('select sum(units) from input');
  const { hash } = new URL(first.page.url());
  expect(decodeURIComponent(hash)).not.toContain('北京');

  const second = await visit({ hash });
  await second.settle('idle');
  await second.page.getByText('select sum(units) from input').waitFor();
  await second.open({ 'sales.csv': SALES });
  expect(await second.cells('Result')).toEqual([['83']]);
  await second.go('dashboard');
  expect((await second.totals())[0]).toBe('2');
});

test('a damaged link is ignored', async () => {
  const site = await visit({ hash: '#view=nowhere&filters=[null,{&top=-1&table=gone' });
  await site.open({ 'sales.csv': SALES });
  expect(await site.totals()).toEqual(['6', '4']);
});

test('the policy refuses a request to another origin', async () => {
  const other = await serve(SITE);
  onTestFinished(other.close);
  const { page } = await visit({ expected: /Content Security Policy/ });
  const attempt = (url) =>
    fetch(url, { mode: 'no-cors' }).then(
      () => 'sent',
      () => 'refused',
    );
  const violation = page.evaluate(
    () =>
      new Promise((resolve) =>
        addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective)),
      ),
  );
  expect(await page.evaluate(attempt, other.url)).toBe('refused');
  expect(await violation).toBe('connect-src');
});

test('it works offline after one visit, and takes up a new release', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'dropreduce-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await cp(SITE, folder, { recursive: true });
  const edit = async (file, change) =>
    writeFile(join(folder, file), change(await readFile(join(folder, file), 'utf8')));
  let server = await serve(folder);
  const site = await visit({ url: server.url });
  const { page } = site;
  const { files } = JSON.parse((await readFile(join(folder, 'service-worker.js'), 'utf8')).match(/{.*}/)[0]);
  const stored = () =>
    page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).length);
  await expect
    .poll(() => page.evaluate(async () => (await caches.keys()).length), { timeout: 20_000 })
    .toBe(1);
  await expect.poll(stored, { timeout: 20_000 }).toBe(files.length);

  await server.close();
  await page.reload();
  await site.open({ 'prose.txt': PROSE });
  expect(await site.cells('Top words')).toContainEqual(['北京', '2']);
  await site.open({ 'evening.txt': evening() });
  await site.go('sql');

  await edit('index.html', (html) => html.replace('<title>', '<title>Newer '));
  await edit('service-worker.js', (code) => code.replace('"id":"', '"id":"newer'));
  server = await serve(folder, { port: Number(new URL(server.url).port) });
  onTestFinished(server.close);
  await page.evaluate(async () => (await navigator.serviceWorker.ready).update());
  await site.button('Reload').click();
  await page.waitForFunction(() => document.title === 'Newer dropreduce' && crossOriginIsolated);

  // With no files open, a visit is enough.
  await edit('index.html', (html) => html.replace('Newer', 'Newest'));
  await edit('service-worker.js', (code) => code.replace('newer', 'newest'));
  await page.reload();
  await page.waitForFunction(() => document.title === 'Newest dropreduce');
});

test('the keyboard alone filters and downloads', async () => {
  const site = await visit();
  const { keyboard } = site.page;
  await site.open({ 'sales.csv': SALES });
  const tabTo = async (button) => {
    for (
      let presses = 0;
      !(await button.evaluate((element) => element === document.activeElement));
      presses++
    ) {
      expect(presses).toBeLessThan(60);
      await keyboard.press('Tab');
    }
    await keyboard.press('Enter');
    await site.settle();
  };
  await tabTo(site.button('Pear', site.panel('brand')));
  await site.panel('units').getByRole('toolbar').getByRole('button').first().focus();
  await keyboard.press('ArrowRight');
  await keyboard.press('Enter');
  await site.settle();
  await tabTo(site.button('Download', site.panel('Rows')));
  const { bytes } = await site.receive(() => keyboard.press('Enter'));
  expect(bytes.toString()).toContain('Pear,40,2019-02-11');
  expect((await site.totals())[0]).toBe('1');
});

test.each([
  {
    locale: 'en-US',
    colorScheme: 'light',
    viewport: { width: 375, height: 700 },
    heading: 'Drop your logs',
  },
  { locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 1280, height: 800 }, heading: '拖入日志' },
])('every view fits and passes axe: $locale, $colorScheme', async ({ heading, ...options }) => {
  const site = await visit({ ...options, reducedMotion: 'reduce' });
  const { page } = site;
  expect(await page.locator('h1').textContent()).toContain(heading);
  expect(await page.getAttribute('html', 'data-theme')).toBe(options.colorScheme);
  await page.evaluate(axe.source);
  async function check(view) {
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => `${view}: ${id} at ${nodes[0].html}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(
      options.viewport.width,
    );
  }
  await check('welcome');
  for (const [name, text] of Object.entries({ tv: evening(), ACCESS, URLS, PROSE, SALES })) {
    await site.open({ [name]: text });
    await check(name);
  }
  for (const view of ['group', 'filter', 'join', 'clean', 'sql', 'sources', 'saved', 'recipes']) {
    await site.go(view);
    await check(view);
  }
  await page.locator('.actions:visible button').last().click();
  await check('download');
});
