import { expect, test } from 'vitest';
import { spooledSizes, useSite } from './visit.js';

const visit = useSite();

test('a million rows scroll, page, sort and search', async () => {
  const site = await visit({
    files: {
      'ids.csv': `id\n${Array.from({ length: 1_000_001 }, (_, id) => id).join('\n')}`,
    },
  });
  const last = async () => (await site.cells('Rows')).at(-1);
  await site
    .panel('Rows')
    .locator('.grid')
    .evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expect.poll(last).toEqual(['499999']);
  await site.select('Page', '1000000');
  await expect.poll(last).toEqual(['1000000']);
  await site.click('Previous');
  await expect.poll(last).toEqual(['500039']);

  await site.click('id', site.panel('Rows'));
  await site.click('id ↑', site.panel('Rows'));
  await site.type('Search', '77777');
  expect((await site.cells('Rows')).slice(0, 2)).toEqual([['977777'], ['877777']]);
});

test('a thousand columns scroll, with few of them drawn', async () => {
  const row = (cell) => Array.from({ length: 1000 }, (_, index) => cell(index)).join();
  const site = await visit({
    files: { 'wide.csv': `${row((index) => `c_${index}`)}\n${row((index) => index)}\n` },
  });
  const cells = async () => (await site.cells('Rows'))[0];
  expect((await cells()).length).toBeLessThan(100);
  const grid = site.panel('Rows').locator('.grid');
  await grid.evaluate((element) => element.scrollTo(element.scrollWidth / 2, 0));
  await expect.poll(cells).toContain('505');
  await grid.evaluate((element) => element.scrollTo(element.scrollWidth, 0));
  await expect.poll(async () => (await cells()).at(-1)).toBe('999');
});

const LARGE = `kind,a,b,c,d\n${'x,1,2,3,4\nx,1,2,3,4\ny,5,6,7,8\n'.repeat(700_000)}`;

function withLittleMemory() {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.type === 'coordinate') message.memoryLimit = 48 << 20;
    post.call(this, message, ...rest);
  };
}

test('a table too large to keep is read again, for a filter too, with progress', async () => {
  const site = await visit({ files: { 'large.csv': LARGE }, before: withLittleMemory });
  const { page } = site;
  expect((await site.totals())[0]).toBe('2,100,000');
  await site.click('y', site.panel('kind'));
  expect((await site.totals())[0]).toBe('700,000');
  expect((await site.cells('Rows'))[0]).toEqual(['y', '5', '6', '7', '8']);

  // The filter may be over before its first report, so a slower job follows.
  await site.go('sql');
  await page
    .getByRole('textbox', { name: 'SQL' })
    .fill('select max(x * a % 977) from input lateral view explode(sequence(1, 1000 + a)) t as x');
  await site.button('Run').click();
  await page.getByText(/of 21 MB · .*B\/s · .* left/).waitFor();
  await site.button('Cancel').click();
  await site.settle('idle');
});

test('rows too many to keep are written straight to a file that the user chooses', async () => {
  const site = await visit({ files: { 'large.csv': LARGE }, before: withLittleMemory });
  const { page } = site;
  // A test cannot answer the browser's own dialog.
  await page.evaluate(() => {
    window.showSaveFilePicker = async ({ suggestedName }) => {
      window.chosen = await (await navigator.storage.getDirectory()).getFileHandle(suggestedName, {
        create: true,
      });
      return window.chosen;
    };
  });
  await site.click('Download', site.panel('Rows'));
  await page.getByRole('radio', { name: 'TSV' }).check();
  await site.button('Download', page.getByRole('dialog')).click();
  await page.getByText('Wrote 2,100,000 rows, 21 MB.').waitFor();
  const [name, text] = await page.evaluate(async () => [
    window.chosen.name,
    await (await window.chosen.getFile()).text(),
  ]);
  expect(name).toBe('input.tsv');
  expect(text === LARGE.replaceAll(',', '\t')).toBe(true);
});

test('a large download waits on disk, and is deleted afterwards, by a later visit too', async () => {
  const site = await visit({ files: { 'large.csv': LARGE } });
  const { page } = site;
  const waiting = () => page.evaluate(spooledSizes);
  const { text } = await site.downloadFrom('Rows', 'TSV');
  expect(text === LARGE.replaceAll(',', '\t')).toBe(true);
  expect(await waiting()).toEqual([LARGE.length]);

  await page.clock.install();
  await page.reload();
  await site.settle('idle');
  expect(await waiting()).toEqual([LARGE.length]);
  await expect.poll(() => page.clock.fastForward('02:00').then(waiting)).toEqual([]);
});
