// Opens the built site in Chromium, as a plain host under a sub-path would serve it.

import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { chromiumPath } from '../../scripts/browsers.js';
import { serve } from '../../scripts/serve.js';

export const SITE = fileURLToPath(new URL('../../dist/site', import.meta.url));

/** The cells of the tables under an element, without a grid's row numbers and filler. It runs in the page. */
export const readCells = (element) =>
  Array.from(element.querySelectorAll('tbody tr'), (row) =>
    Array.from(row.cells, (cell) => cell.textContent).slice(...(row.closest('.grid') ? [1, -1] : [])),
  );

/** The sizes of the downloads that wait in the private file system. It runs in the page. */
export async function spooledSizes() {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('dropreduce-downloads');
  return Array.fromAsync(folder.values(), async (handle) => (await handle.getFile()).size);
}

function drive(page) {
  const panel = (title) => page.locator(`[data-panel="${title}"]:visible`);
  const settle = async (state = 'done') => {
    await page.locator('main:not([data-state=running])').waitFor();
    const shown = [
      await page.getAttribute('main', 'data-state'),
      ...(await page.getByRole('alert').allTextContents()),
    ];
    expect(shown[0], shown.join(': ')).toBe(state);
  };
  /** Does something, and waits for the work that it starts. */
  const settling =
    (action) =>
    async (...values) => {
      await action(...values);
      await settle();
    };
  const button = (name, scope = page) => scope.getByRole('button', { name, exact: true }).first();
  const field = (label) => page.getByLabel(label, { exact: true }).filter({ visible: true }).last();
  const choose = (files) =>
    page.getByTestId('files').setInputFiles(
      Object.entries(files).map(([name, content]) => ({
        name,
        mimeType: 'text/plain',
        buffer: Buffer.from(content),
      })),
    );
  async function receive(action) {
    const [download] = await Promise.all([page.waitForEvent('download'), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }
  /** Takes the open download dialog to its end. */
  async function download(format, choices = {}) {
    const dialog = page.getByRole('dialog').last();
    if (format) await dialog.getByRole('radio', { name: format }).check();
    for (const [label, value] of Object.entries(choices)) await dialog.getByLabel(label).selectOption(value);
    const file = await receive(() => button('Download', dialog).click());
    const said = format === 'PNG' ? '' : await dialog.textContent();
    if (format !== 'PNG') await page.keyboard.press('Escape');
    return { ...file, said, text: file.bytes.toString() };
  }
  return {
    page,
    panel,
    button,
    field,
    settle,
    choose,
    receive,
    download,
    open: settling(choose),
    click: settling((name, scope) => button(name, scope).click()),
    go: settling((view) => page.locator(`nav [data-view=${view}]`).click()),
    select: settling((label, value) => field(label).selectOption(value)),
    async type(label, text, state) {
      await field(label).fill(text);
      await field(label).press('Enter');
      await settle(state);
    },
    async runSql(sql, state) {
      await page.getByRole('textbox', { name: 'SQL' }).fill(sql);
      await page.keyboard.press('Control+Enter');
      await settle(state);
    },
    cells: (title) => panel(title).evaluate(readCells),
    totals: () => panel('Totals').locator('dd').allTextContents(),
    /** Checks that each panel's SQL, run in the editor, gives the rows that the panel downloads. */
    async checkSql(...titles) {
      const view = await page.locator('nav [aria-current]').getAttribute('data-view');
      for (const title of titles) {
        const { text } = await this.downloadFrom(title, 'TSV');
        await this.click('Show SQL', panel(title));
        expect((await this.downloadFrom('Result', 'TSV')).text, title).toBe(text);
        await this.go(view);
      }
    },
    async downloadFrom(title, ...choices) {
      await button('Download', panel(title)).click();
      return download(...choices);
    },
  };
}

/** Gives a file's tests one browser. Each visit has a new profile, and fails on an error or a foreign request. */
export function useSite(folder = SITE) {
  let browser;
  let server;
  beforeAll(async () => {
    server = await serve(folder, { base: '/tools/dropreduce/' });
    browser = await chromium.launch({
      executablePath: chromiumPath(),
      args: ['--disable-gpu', '--disable-quic'],
    });
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  return async function visit({ url = server.url, hash = '', files, before, expected, ...options } = {}) {
    const context = await browser.newContext({ locale: 'en-GB', timezoneId: 'Asia/Shanghai', ...options });
    const faults = [];
    context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    context.on('weberror', (error) => faults.push(error.error().stack));
    context.on('request', (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`Request to ${request.url()}`);
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults.filter((fault) => !expected?.test(fault))).toEqual([]);
    });
    if (before) await context.addInitScript(before);
    const page = await context.newPage();
    await page.goto(url + hash);
    await page.locator('main').waitFor();
    const site = drive(page);
    if (files) await site.open(files);
    return site;
  };
}
