// Times the page itself on the benchmark's inputs, in Chromium, beside each input's single job.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { launch } from '../scripts/browsers.js';
import { root } from '../scripts/programs.js';
import { serve } from '../scripts/serve.js';
import { browserHost } from './browser.js';
import { filesOf, input } from './inputs.js';
import { GROUPS } from './jobs.js';
import { median } from './measure.js';

const SITE = join(root, 'dist/site');
/** For each job, the panels whose first rows are clicked, each with no other filter. */
const CLICKED = {
  tv: ['Ratings', 'Top programmes of each day'],
  csv: ['brand'],
  access: ['Top URLs'],
  words: ['Top words'],
};

/** Runs in the page. Times the work that the next event of this type starts, in seconds. */
function watch(type) {
  globalThis.timing = new Promise((resolve) => {
    const start = () => {
      const started = performance.now();
      const elapsed = () => (performance.now() - started) / 1000;
      const times = { pause: 0 };
      const pauses = new PerformanceObserver((tasks) => {
        // The task that brings the event begins with the browser's own work of listing the files.
        const ours = ({ startTime, duration }) =>
          (startTime + duration - Math.max(startTime, started)) / 1000;
        times.pause = Math.max(times.pause, ...tasks.getEntries().map(ours));
      });
      pauses.observe({ type: 'longtask' });
      let begun = false;
      const changes = new MutationObserver(() => {
        const { state } = document.querySelector('main').dataset;
        if (document.querySelector('[data-panel][aria-busy=false]')) times.first ??= elapsed();
        const stale = Array.from(document.querySelectorAll('[data-panel][aria-busy=true]'), (panel) =>
          panel.getBoundingClientRect(),
        );
        if (times.first && stale.every(({ top, bottom }) => bottom < 0 || top > innerHeight))
          times.seen ??= elapsed();
        begun ||= state === 'running';
        if (state === 'running' || !begun) return;
        changes.disconnect();
        times.whole = elapsed();
        // The last long task is reported after it ends.
        setTimeout(resolve, 200, Object.assign(times, { state }));
      });
      changes.observe(document.body, { subtree: true, attributeFilter: ['aria-busy', 'data-state'] });
    };
    addEventListener(type, start, { capture: true, once: true });
  });
}

async function timed(page, type, action) {
  await page.evaluate(watch, type);
  await action();
  const times = await page.evaluate(() => globalThis.timing);
  if (times.state !== 'done') throw new Error(await page.$eval('[role=alert]', (alert) => alert.textContent));
  return times;
}

async function visit(browser, url, name) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(url);
  const chooser = await page.waitForSelector('[data-testid=files]');
  // As in the single job, the engine's start-up is outside the clock.
  await page.waitForFunction(async () => (await caches.keys()).length > 0, { polling: 500 });
  const files = filesOf(input(GROUPS.headline[name].tables.input));
  const drop = await timed(page, 'change', () => chooser.uploadFile(...files));
  const clicks = [];
  for (const title of CLICKED[name]) {
    clicks.push(await timed(page, 'click', () => page.click(`[data-panel="${title}"] tbody button`)));
    await page.click('.chip');
    await page.waitForSelector('main[data-state=done]');
  }
  await context.close();
  return { ...drop, clicks, pause: Math.max(...[drop, ...clicks].map(({ pause }) => pause)) };
}

/** The scripts that the page and its workers run before a drop. */
async function scriptBytes(browser, url) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const scripts = new Set();
  page.on(
    'request',
    (request) => request.url().endsWith('.js') && scripts.add(request.url().slice(url.length)),
  );
  await page.goto(url, { waitUntil: 'networkidle0' });
  await context.close();
  scripts.add('service-worker.js');
  return [...scripts].reduce((sum, path) => sum + gzipSync(readFileSync(join(SITE, path))).length, 0);
}

export async function benchDashboards(names = Object.keys(CLICKED), repeats = 3) {
  await build({ configFile: join(root, 'web/app/vite.config.ts'), logLevel: 'warn' });
  const server = await serve(SITE, { isolated: true });
  const [browser, host] = [await launch('chromium'), await browserHost('chromium', { isolated: true })];
  try {
    console.log(
      `\nThe page: ${Math.round((await scriptBytes(browser, server.url)) / 1000)} kB of gzipped script before a drop\n`,
    );
    console.log(
      '| input | single job s | first panel s | whole dashboard s | click: first panel s | click: on screen s | click: all s | longest pause s |',
    );
    console.log('| --- | --: | --: | --: | --: | --: | --: | --: |');
    for (const name of names) {
      const job = { ...GROUPS.headline[name], twin: undefined };
      const runs = [];
      while (runs.length < repeats) {
        // Both start in a fresh page, with code that has not run before.
        const { seconds } = await host.ours(job, { input: input(job.tables.input) }, { repeats: 1 });
        runs.push({ single: seconds[0], ...(await visit(browser, server.url, name)) });
      }
      const middle = (figure) => median(runs.map((run) => run[figure]));
      const seconds = (figure) => middle(figure).toFixed(2);
      const against = (figure) => `${seconds(figure)} (${(middle(figure) / middle('single')).toFixed(1)}×)`;
      const ofClicks = (figure) =>
        CLICKED[name].map((_, at) => median(runs.map((run) => run.clicks[at][figure])).toFixed(2)).join(', ');
      const pause = Math.max(...runs.map((run) => run.pause));
      // Browsers report no task under 50 ms.
      const cells = [
        name,
        seconds('single'),
        against('first'),
        against('whole'),
        ofClicks('first'),
        ofClicks('seen'),
        ofClicks('whole'),
        pause >= 0.05 ? pause.toFixed(2) : '< 0.05',
      ];
      console.log(`| ${cells.join(' | ')} |`);
    }
  } finally {
    await Promise.all([browser.close(), host.close(), server.close()]);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({
    options: { repeats: { type: 'string', default: '3' } },
    allowPositionals: true,
  });
  await benchDashboards(positionals.length > 0 ? positionals : undefined, Number(values.repeats));
}
