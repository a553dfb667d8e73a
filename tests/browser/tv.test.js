import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../dist/lib/index.js';
import { evening, MARKUP } from './inputs.js';
import { writeWeek } from './tv-week.js';
import { useSite } from './visit.js';

const visit = useSite();
const TOP = 'Top programmes of each day';

async function openEvening(text = evening()) {
  const site = await visit();
  await site.open({ 'evening.txt': text });
  return site;
}

test('a dropped folder gives the daily top ten, on several threads', async () => {
  const { folder, paths, top } = await writeWeek(300);
  const { page, cells, panel, settle } = await visit();
  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 5,
      y: 300,
      data: { items: [], files: [folder], dragOperationsMask: 1 },
    });
  }
  await panel(TOP).waitFor();
  await settle();

  expect(await cells(TOP)).toEqual(top);
  const report = await panel('Report').textContent();
  expect(report).toContain(`${paths.length} files`);
  expect(Number(report.match(/(\d+) threads?/)[1])).toBeGreaterThan(1);
});

test('without a service worker, a chosen folder gives the same on one thread', async () => {
  const { folder, top } = await writeWeek(30);
  const { page, cells, panel, settle } = await visit({ serviceWorkers: 'block' });
  await page.getByTestId('folder').setInputFiles(folder);
  await settle();
  expect(await cells(TOP)).toEqual(top);
  expect(await panel('Report').textContent()).toMatch(/· 1 thread(?!s)/);
});

test('the dashboard ranks, rates and downloads', async () => {
  const site = await openEvening();
  expect(await site.totals()).toEqual(['3', '2.67', '6', '2', '4']);
  expect(await site.cells(TOP)).toEqual([
    ['Drama(1)', '0:30:00'],
    ['News', '0:25:00'],
    ['Drama(2)', '0:20:00'],
    ['早间新闻', '1:00:00'],
  ]);
  expect((await site.downloadFrom(TOP, 'CSV')).text).toContain('2012-09-17,2,News,2,3000,1500');
  await site.click('Viewers');
  expect((await site.cells(TOP))[0]).toEqual(['News', '2']);

  // 3,000 seconds of a day, among three boxes.
  expect(await site.cells('Ratings')).toEqual([
    ['One', '1.16%', '66.67%', '50.00%'],
    ['Two', '1.16%', '66.67%', '50.00%'],
  ]);
  expect((await site.downloadFrom('Channel flow', 'TSV')).text).toBe(
    'from_channel\tto_channel\tswitches\tboxes\nOne\tTwo\t1\t1\n',
  );
  expect((await site.downloadFrom('Rating by day and hour', 'TSV')).text).toMatch(
    /2012-09-18 08:00:00\t33\.33/,
  );
  expect((await site.downloadFrom('Rating by minute', 'TSV')).text).toContain(
    '2012-09-17 20:05:00\tOne\t120\t2\t',
  );
  const programmes = await site.downloadFrom('All programmes', 'CSV');
  expect(programmes.name).toBe('tv-programmes.csv');
  expect(programmes.text).toContain('2012-09-17,News,2,3000,1500');

  for (const title of [TOP, 'Rating by minute', 'Rating by day and hour', 'Channel flow']) {
    const { bytes } = await site.downloadFrom(title, 'PNG');
    expect(bytes.subarray(1, 4).toString()).toBe('PNG');
  }

  await site.go('recipes');
  await site.select('Recipe', 'tv-duplication');
  expect((await site.downloadFrom('Result', 'TSV')).text).toMatch(/\nOne\tTwo\t1\t50(\.0)?\nTwo\tOne\t1\t50/);
});

test('clicks and drags narrow every panel, and chips undo them', async () => {
  const site = await openEvening();
  const { page } = site;
  await site.click('Two', site.panel('Ratings'));
  expect((await site.totals())[0]).toBe('2');
  expect((await site.cells(TOP)).map(([name]) => name)).toEqual(['Drama(1)', 'Drama(2)']);
  expect(await site.cells('Ratings')).toEqual([['Two', '1.16%', '66.67%', '50.00%']]);
  await site.click('Channel Two');

  const chart = site.panel('Rating by minute').getByRole('img');
  await chart.scrollIntoViewIfNeeded();
  const { x, y, width } = await chart.boundingBox();
  await page.mouse.move(x + width / 2, y + 120);
  await page.mouse.down();
  await page.mouse.move(x + width - 2, y + 120, { steps: 4 });
  await page.mouse.up();
  await page.locator('.chip').waitFor();
  await site.settle();
  expect(await site.cells(TOP)).toEqual([['早间新闻', '1:00:00']]);

  await page.goBack();
  await site.settle();
  expect(await site.cells(TOP)).toHaveLength(4);
});

test('under any filters, the audience panels hold the rows that their recipes give', async () => {
  const { folder } = await writeWeek(20);
  const analyzer = await open();
  onTestFinished(analyzer.close);
  await analyzer.add('input', folder);
  const busiest = 'select channel, programme from viewing group by 1, 2 order by sum(seconds) desc, 1, 2';
  const [{ channel, programme }] = await (await analyzer.sql(busiest)).rows(0, 1);
  const site = await visit();
  await site.page.getByTestId('folder').setInputFiles(folder);
  await site.settle();

  const [day, from, to] = ['2012-09-18', '2012-09-18 19:30:00', '2012-09-18 21:00:00'];
  for (const [filters, parameters, per] of [
    [[{ column: 'channel', value: channel }], { channel }, 'day'],
    [[{ column: 'programme', value: programme }], { programme }, 'day'],
    [
      [
        { column: 'time', value: day },
        { column: 'channel', value: channel },
      ],
      { from: day, to: day, channel },
      'day',
    ],
    [[{ column: 'time', from, to }], { from, to }, 'hour'],
  ]) {
    await site.page.goto(
      `${site.page.url().split('#')[0]}#${new URLSearchParams({ filters: JSON.stringify(filters) })}`,
    );
    await site.settle();
    for (const [title, recipe, own] of [
      ['Ratings', 'tv-ratings', { per }],
      ['Rating by minute', 'tv-ratings', { per: 'minute' }],
      ['Channel flow', 'tv-flow', {}],
    ]) {
      const expected = await new Response(
        analyzer.export({ recipe, parameters: { ...parameters, ...own } }, 'tsv'),
      ).text();
      expect(expected.split('\n').length).toBeGreaterThan(2);
      expect((await site.downloadFrom(title, 'TSV')).text, `${title} ${JSON.stringify(filters)}`).toBe(
        expected,
      );
    }
  }
});

test('settings change the figures, and a bad one says what is valid', async () => {
  const site = await openEvening();
  await site.click('Settings');
  await site.select('Episodes', 'merge');
  await site.select('Overlapping reports', 'keep');
  expect((await site.cells(TOP)).slice(0, 2)).toEqual([
    ['News', '0:30:00'],
    ['Drama', '0:25:00'],
  ]);
  expect((await site.totals())[1]).toBe('2.83');

  await site.type('Universe (boxes)', '2', 'error');
  expect(await site.panel('Ratings').getByRole('alert').textContent()).toMatch(/universe.*3/);
  await site.type('Universe (boxes)', '10');
  expect((await site.cells('Ratings'))[0][2]).toBe('20.00%');
});

test('rejects and dropped rows are shown and can be downloaded', async () => {
  const site = await openEvening(`${evening()}<GHApp><WIC cardNum="1" stbNum="d" date="2012-09\n`);
  const { page } = site;
  await page.getByText('1 record could not be read.').waitFor();
  const report = await site.cells('Report');
  expect(report.at(-1).slice(0, 2)).toEqual(['evening.txt', '6']);
  const { bytes } = await site.receive(() => site.button('Download them all').click());
  expect(JSON.parse(bytes)).toMatchObject({ file: 'evening.txt', line: 6 });

  expect(report[0].slice(1, 3)).toEqual(['1', '0:05:00']);
  await site.click('Show rows');
  await site.button('Download', page.getByRole('dialog')).click();
  expect(JSON.parse((await site.download('JSON Lines')).text)).toMatchObject({
    _file: 'evening.txt',
    _line: 4,
    box: 'c',
    seconds: 300,
  });
});

test('Show SQL gives the same rows in the editor, for every panel', async () => {
  const site = await openEvening();
  await site.click('One', site.panel('Ratings'));
  await site.checkSql(
    'Totals',
    TOP,
    'Rating by minute',
    'Ratings',
    'Rating by day and hour',
    'Channel flow',
    'All programmes',
  );
  await site.click('Channel One');
  expect(await site.cells('Ratings')).toHaveLength(2);
});

test('markup in a name stays text in cells, chips and tooltips', async () => {
  const site = await openEvening(evening(MARKUP));
  const { page } = site;
  for (const title of ['Channel flow', 'Rating by minute']) {
    await site.panel(title).getByRole('img').hover();
    await expect.poll(() => site.panel(title).locator('.tooltip').textContent()).toContain(MARKUP);
  }
  await site.click(MARKUP, site.panel('Ratings'));
  expect(await page.locator('.chip b').textContent()).toBe(MARKUP);
  expect(await page.locator('main img').count()).toBe(0);
});
