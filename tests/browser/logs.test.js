import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ACCESS, LOCATED, PROSE, URLS } from './inputs.js';
import { useSite } from './visit.js';

const visit = useSite();

test('an access log: rankings, filters, and Clean and download', async () => {
  const site = await visit();
  await site.open({ 'access.log.gz': gzipSync(ACCESS) });
  expect(await site.totals()).toEqual(['5', '3', '5 kB', '1']);
  expect((await site.cells('Top URLs'))[0]).toEqual(['/', '3', '2', '3 kB']);
  expect(await site.cells('Statuses')).toEqual([
    ['200', '4'],
    ['404', '1'],
  ]);
  expect((await site.cells('Browsers'))[0]).toEqual(['Chrome', '4']);
  expect(await site.cells('Robots')).toEqual([['Googlebot', '1']]);
  expect(await site.panel('Provinces').count()).toBe(0);
  expect((await site.downloadFrom('Traffic', 'TSV')).text).toContain('2024-03-11 01:00:00\t2\t2\t2000\t0');

  await site.click('Clean and download');
  await site.field('One file for each').waitFor();
  const clean = await site.download('CSV', { Compression: 'gz' });
  expect(clean.name).toBe('access-clean.csv.gz');
  const lines = gunzipSync(clean.bytes).toString().trim().split(/\r?\n/);
  expect(lines.slice(1).map((line) => line.split(',')[2])).toEqual(['/', '/', '/', '/cart']);
  expect(clean.said).toContain('1 record could not be read');

  await site.click('198.51.100.1', site.panel('Top addresses'));
  await site.click('Time range');
  await site.field('From').fill('2024-03-11T12:00');
  await site.click('Apply');
  expect(await site.totals()).toEqual(['2', '1', '2 kB', '0']);
  expect(await site.cells('Requests')).toHaveLength(2);
  await site.checkSql('Totals', 'Traffic', 'Top URLs', 'Statuses', 'Requests');
  await site.click('Clear all');
  expect((await site.totals())[0]).toBe('5');

  await site.click('404', site.panel('Statuses'));
  await site.click('Clean and download');
  await site.receive(() => site.button('Download', site.page.getByRole('dialog')).click());
  await site.click('Download rows');
  expect(JSON.parse((await site.download('JSON Lines')).text)).toMatchObject({ _line: 6, status: 404 });
  await site.page.keyboard.press('Escape');

  await site.open({ 'located.log': LOCATED });
  expect(await site.cells('Provinces')).toEqual([
    ['山西', '2'],
    ['北京', '1'],
  ]);
  await site.click('20 – 24: 2');
  expect((await site.cells('Top URLs')).map(([url]) => url)).toEqual(['/b', '/c']);
});

test('a URL log: the filter, and Download for Hive', async () => {
  const site = await visit();
  await site.open({ 'urls.txt': URLS });
  expect(await site.totals()).toEqual(['4', '3', '3']);
  expect((await site.cells('Top domains'))[0]).toEqual(['www.search.example', '2']);

  await site.type('URLs that match', 'SEARCH|news');
  await site.click('u1', site.panel('Top accounts'));
  await site.click('Download for Hive');
  const packed = await site.download();
  expect(packed.bytes.subarray(0, 3).toString()).toBe('BZh');
  expect(packed.said).toContain('CREATE EXTERNAL TABLE');

  await site.click('Download for Hive');
  expect((await site.download('Hive', { Compression: '' })).text).toBe(
    'u1|198.51.100.2|20160615221420|news.example|\\N\nu1|198.51.100.2|20160615221520|www.search.example|list=1\\|2\n',
  );

  await site.click('Show SQL', site.panel('Top domains'));
  expect(await site.cells('Result')).toEqual([
    ['news.example', '1'],
    ['www.search.example', '1'],
  ]);
  await site.go('group');
  expect((await site.cells('Result'))[0]).toEqual(['u1', '2']);
});

test('text: top words, in Chinese too, and the sorted list', async () => {
  const site = await visit();
  await site.open({ 'prose.txt': PROSE });
  expect((await site.cells('Top words')).slice(0, 3)).toEqual([
    ['the', '3'],
    ['dog', '2'],
    ['北京', '2'],
  ]);

  expect((await site.downloadFrom('Top words', 'TSV')).text).toMatch(/^word\tcount\nthe\t3\ndog\t2\n/);
  await site.checkSql('Totals', 'Top words', 'Sorted words');

  await site.select('What counts as a word', 'letters');
  expect((await site.downloadFrom('Sorted words', 'TSV')).text).toMatch(
    /^word\tcount\nThe\t2\nand\t1\ncat\t1\n/,
  );
  await site.click('the', site.panel('Top words'));
  expect(await site.cells('Lines')).toEqual([['The cat saw the dog.']]);
  expect(await site.totals()).toEqual(['1', '8.33%']);
  expect((await site.cells('Top words')).map(([word]) => word)).toEqual(['The', 'cat', 'dog', 'saw', 'the']);
});

test('in a long text a word shows its first lines, and all of them on request', async () => {
  const site = await visit();
  await site.open({ 'long.txt': 'The cat saw the dog.\nAnother ran, and then it slept.\n'.repeat(400_000) });
  await site.click('the', site.panel('Top words'));
  expect(await site.totals()).toEqual(['800,000', '18.18%']);
  expect(new Set((await site.cells('First lines')).flat())).toEqual(new Set(['The cat saw the dog.']));
  await site.click('Show all its lines, and count their words');
  expect((await site.cells('Top words')).slice(0, 2)).toEqual([
    ['the', '800,000'],
    ['cat', '400,000'],
  ]);
});
