import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { firefoxPath } from '../../scripts/browsers.js';
import { serve } from '../../scripts/serve.js';
import { ACCESS, SALES } from './inputs.js';
import { writeWeek } from './tv-week.js';
import { readCells, SITE, spooledSizes } from './visit.js';

let browser;
let server;
let page;
let folder;
const errors = [];

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'dropreduce-'));
  server = await serve(SITE, { base: '/tools/dropreduce/' });
  browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: firefoxPath(),
    defaultViewport: { width: 1280, height: 800 },
    extraPrefsFirefox: {
      'browser.download.folderList': 2,
      'browser.download.dir': folder,
      'intl.accept_languages': 'en',
    },
  });
  page = await browser.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(server.url);
  await page.waitForSelector('main');
});
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  await rm(folder, { recursive: true });
});

const panel = (title) => `[data-panel="${title}"]`;
const cells = (title) => page.$eval(panel(title), readCells);
const settle = () => page.waitForSelector('main[data-state=done]');

async function click(selector) {
  await page.locator(selector).click();
  await settle();
}

async function open(paths, title) {
  await (await page.$('[data-testid=files]')).uploadFile(...paths);
  await page.waitForSelector(panel(title));
  await settle();
}

async function openText(name, text, title) {
  await writeFile(join(folder, name), text);
  await open([join(folder, name)], title);
}

test('a week of TV logs gives the same top ten, with threads', async () => {
  const { paths, top } = await writeWeek(100);
  await open(paths, 'Top programmes of each day');
  expect(await cells('Top programmes of each day')).toEqual(top);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
});

test('an access log filters and downloads', async () => {
  await openText('access.log', ACCESS, 'Top URLs');
  await click(`${panel('Top addresses')} tbody button`);
  await click(`${panel('Top URLs')} [aria-label=Download]`);
  await click('dialog [type=submit]');
  const downloaded = () => readFile(join(folder, 'top-url.csv'), 'utf8');
  await expect.poll(downloaded, { timeout: 10_000 }).toMatch(/\/,2,1,2000\s+\/cart,1,1,1000/);
  await click('dialog [aria-label=Close]');
});

test('a large download goes through the private file system', async () => {
  const text = `id\tnote\n${`1\t${'x'.repeat(97)}\n`.repeat(200_000)}`;
  await openText('large.txt', text, 'note');
  await click(`${panel('Rows')} [aria-label=Download]`);
  await click('dialog label:nth-child(3) input');
  await click('dialog [type=submit]');
  const isWhole = async () => (await readFile(join(folder, 'input.tsv'), 'utf8')) === text;
  await expect.poll(isWhole, { timeout: 20_000 }).toBe(true);
  expect(await page.evaluate(spooledSizes)).toEqual([text.length]);
  await click('dialog [aria-label=Close]');
});

test('a query is run, saved, and there after a reload', async () => {
  await openText('sales.csv', SALES, 'brand');
  await click(`${panel('brand')} [aria-label="Show SQL"]`);
  const rows = await cells('Result');
  expect(rows[0]).toEqual(['华为', '3']);
  await click(`${panel('Result')} .actions button`);
  await click('dialog [type=submit]');
  await click('nav [data-view=saved]');
  await page.reload();
  await page.waitForSelector(`${panel('result')} table`);
  expect(await cells('result')).toEqual(rows);
});
