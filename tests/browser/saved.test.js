import { expect, test } from 'vitest';
import { ALBUMS, ARTISTS } from './inputs.js';
import { useSite } from './visit.js';

const visit = useSite();

async function save(site, panel, name) {
  await site.click('Save as a table', site.panel(panel));
  await site.field('Table name').fill(name);
  await site.button('Save').click();
}

test('a saved table outlives a reload, and is looked up, joined, replaced and deleted', async () => {
  const site = await visit({ files: { 'artists.csv': ARTISTS } });
  const { page } = site;
  await save(site, 'Rows', 'bands');
  await page.getByText('Saved as bands.').waitFor();

  await page.reload();
  await site.click('1 saved table');
  await site.type('Key', '2');
  expect((await site.downloadFrom('bands', 'TSV')).text).toBe('ArtistId\tName\n2\tBasalt\n');

  await site.open({ 'albums.csv': ALBUMS });
  await site.go('sql');
  await site.runSql(
    'select Name, count(*) as albums from input join bands using (ArtistId) group by 1 order by 1',
  );
  await save(site, 'Result', 'bands');
  await site.click('Replace');
  await site.go('saved');
  expect(await site.cells('bands')).toEqual([
    ['Aurora', '2'],
    ['Basalt', '1'],
  ]);

  await site.click('Delete bands');
  await site.click('Delete');
  await page.reload();
  await site.settle();
  await page.getByText('Nothing is saved yet').waitFor();
});

test('a save that does not fit says so, and leaves nothing behind', async () => {
  const site = await visit({
    files: {
      'ids.csv': `id\n${Array.from({ length: 200_000 }, (_, id) => (id * 7919 ** 2) % 1e9).join('\n')}`,
    },
  });
  const { page } = site;
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize: 1 });
  await save(site, 'Rows', 'ids');
  expect(await page.getByRole('alert').textContent()).toContain('storage is full');
  await page.keyboard.press('Escape');
  await site.go('saved');
  await page.getByText('Nothing is saved yet').waitFor();
});

test('without storage the page works, and a save says why it cannot', async () => {
  function withoutStorage() {
    IDBFactory.prototype.open = () => {
      throw new DOMException('Storage is blocked.', 'SecurityError');
    };
  }
  const site = await visit({ files: { 'artists.csv': ARTISTS }, before: withoutStorage });
  await save(site, 'Rows', 'bands');
  expect(await site.page.getByRole('alert').textContent()).toContain('not available here');
});
