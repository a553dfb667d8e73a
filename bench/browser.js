import * as fs from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { build } from 'rolldown';
import { launch } from '../scripts/browsers.js';
import { root } from '../scripts/programs.js';
import { serve } from '../scripts/serve.js';
import { filesOf } from './inputs.js';

/** A browser is busy for a while after it has started, or closed a page. */
async function untilIdle() {
  const idle = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;
  for (let tries = 0, before = -Infinity; tries < 20 && (tries === 0 || idle() - before < 170); tries++) {
    before = idle();
    await pause(200);
  }
}

export async function browserHost(name, { isolated }) {
  const site = join(root, 'target/bench');
  fs.rmSync(site, { recursive: true, force: true });
  await build({ input: join(root, 'bench/page.js'), tsconfig: false, output: { dir: site } });
  fs.cpSync(join(root, 'dist/lib'), join(site, 'lib'), { recursive: true, dereference: true });
  for (const file of ['duckdb-eh.wasm', 'duckdb-browser-eh.worker.js']) {
    fs.cpSync(join(root, 'node_modules/@duckdb/duckdb-wasm/dist', file), join(site, 'duckdb', file));
  }
  fs.writeFileSync(join(site, 'index.html'), '<!doctype html><script type="module" src="page.js"></script>');
  const server = await serve(site, { isolated });
  const browser = await launch(name);

  /** A fresh profile for each measure, so that nothing is cached or compiled yet. */
  async function inFreshPage(engine, job, paths, options) {
    const context = await browser.createBrowserContext();
    try {
      const page = await context.newPage();
      await page.goto(server.url);
      for (const [table, path] of Object.entries(paths)) {
        const add = (name) =>
          document.body.appendChild(
            Object.assign(document.createElement('input'), { type: 'file', multiple: true, name }),
          );
        await (await page.evaluateHandle(add, table)).uploadFile(...filesOf(path));
      }
      await untilIdle();
      return await page.evaluate((engine, ...given) => globalThis[engine](...given), engine, job, options);
    } finally {
      await context.close();
    }
  }

  return {
    title: `${await browser.version()}, against DuckDB-Wasm`,
    ours: (...given) => inFreshPage('ours', ...given),
    // DuckDB-Wasm reads JSON only with an extension that it has to download.
    peer: (job, ...given) =>
      job.peer.includes('read_json') ? undefined : inFreshPage('peer', job, ...given),
    close: () => Promise.all([browser.close(), server.close()]),
  };
}
