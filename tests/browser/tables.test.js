import { expect, test } from 'vitest';
import { ALBUMS, ARTISTS, LISTINGS, MARKUP, SALES } from './inputs.js';
import { useSite } from './visit.js';

const visit = useSite();

async function open(files, options) {
  const site = await visit(options);
  await site.open(files);
  return site;
}

test('a table is profiled, and its values, bins and blanks filter it', async () => {
  const site = await open({ 'sales.csv': SALES });
  expect(await site.totals()).toEqual(['6', '4']);
  expect(await site.cells('brand')).toEqual([
    ['华为', '3'],
    ['Pear', '2'],
    ["O'Phone \\ Co", '1'],
  ]);
  expect(await site.panel('units').locator('dd').allTextContents()).toEqual(['0', '6', '1', '40', '13.83']);

  await site.click("O'Phone \\ Co", site.panel('brand'));
  expect(await site.cells('Rows')).toEqual([["O'Phone \\ Co", '1', '2019-02-12', '上海']]);
  await site.click("brand O'Phone \\ Co");
  await site.click('20 – 21: 1');
  expect(await site.cells('Rows')).toEqual([['华为', '20', '2019-01-20', '上海']]);
  await site.click('units 20 – 22');
  await site.click('1', site.panel('city'));
  expect(await site.cells('Rows')).toEqual([['华为', '5', '2019-02-01', 'NULL']]);
});

test('a bin holds exactly the rows that it counts', async () => {
  const site = await open({
    'tenths.csv': `x\n${Array.from({ length: 31 }, (_, x) => (x / 10).toFixed(1)).join('\n')}`,
  });
  await site.click('0.3 – 0.4: 1');
  expect(await site.cells('Rows')).toEqual([['0.3']]);
});

test('Group gives totals by brand and month, top-N in each, and one file a key', async () => {
  const site = await open({ 'sales.csv': SALES });
  await site.go('group');
  await site.select('Figure', 'sum');
  expect(await site.cells('Result')).toEqual([
    ['Pear', '47'],
    ['华为', '35'],
    ["O'Phone \\ Co", '1'],
  ]);

  await site.click('Add a column');
  await site.page.getByRole('group', { name: 'Group by' }).getByLabel('Column').last().selectOption('sold');
  await site.select('Period', 'month');
  await site.type('How many', '1');
  await site.field('For each brand').check();
  await site.settle();
  expect(await site.cells('Result')).toEqual([
    ["O'Phone \\ Co", '2019-02', '1', '1'],
    ['Pear', '2019-02', '40', '1'],
    ['华为', '2019-01', '30', '1'],
  ]);

  const zip = await site.downloadFrom('Result', 'CSV', { 'One file for each': 'sold_month' });
  expect(zip.name).toBe('groups.zip');
  expect(zip.text).toContain('sold_month=2019-01/part-00000.csv');
});

test('Filter keeps rows and columns, and every format downloads and reads back', async () => {
  const site = await open({ 'sales.csv': SALES });
  await site.go('filter');
  await site.select('Column', 'city');
  await site.select('Test', 'lacks');
  await site.type('Value', '北');
  await site.click('Add a condition');
  await site.select('Column', 'units');
  await site.select('Test', 'least');
  await site.type('Value', '5');
  await site.field('city').uncheck();
  await site.settle();
  const rows = [
    ['华为', '20', '2019-01-20'],
    ['华为', '5', '2019-02-01'],
  ];
  expect(await site.cells('Result')).toEqual(rows);

  const files = [];
  for (const format of ['CSV', 'Excel', 'TSV', 'JSON Lines', 'Arrow'])
    files.push(await site.downloadFrom('Result', format));
  for (const { name, bytes } of files) {
    await site.open({ [name]: bytes });
    expect(await site.cells('Rows'), name).toEqual(rows);
  }
});

test('Join finds the key of two dropped files', async () => {
  const site = await open({ 'albums.csv': ALBUMS, 'artists.csv': ARTISTS });
  await site.go('join');
  await site.select('First table', 'artists');
  await site.select('Keep', 'LEFT');
  const { text } = await site.downloadFrom('Result', 'TSV');
  expect(text.split('\n').sort()).toEqual([
    '',
    '1\tAurora\t10\tDawn',
    '1\tAurora\t11\tDusk',
    '2\tBasalt\t12\tRock',
    '3\tCinder\t\t',
    'ArtistId\tName\tAlbumId\tTitle',
  ]);
});

test('Clean keeps bare commas and drops blanks and repeats', async () => {
  const site = await open({ 'listings.csv': LISTINGS });
  await site.go('clean');
  await site.field('Keep one of each identical row').check();
  await site.settle();
  expect((await site.downloadFrom('Result', 'CSV')).text.trim().split(/\r?\n/)).toEqual([
    'title,city,about',
    'Analyst,Hangzhou,SQL',
    'Tester,Beijing,Scripts',
    'Editor,Wuhan,Prose',
    'Engineer,Beijing,"Hive, Spark, and more"',
  ]);
  await site.field('city').uncheck();
  await site.settle();
  expect(await site.cells('Result')).toHaveLength(5);
});

test('Sources corrects how a file is read, with a preview', async () => {
  const site = await open({ 'pairs.txt': 'a;b\n007;2\n008;3\n' });
  await site.go('sources');
  expect(await site.cells('Preview')).toEqual([
    ['007', '2'],
    ['008', '3'],
  ]);
  await site.select('First row', 'false');
  await site.type('Column names', 'code,amount');
  expect((await site.cells('Preview'))[0]).toEqual(['a', 'b']);
  await site.go('dashboard');
  expect(await site.cells('code')).toHaveLength(3);
});

test('the editor completes names and underlines mistakes', async () => {
  const site = await open({ 'sales.csv': SALES });
  const { page } = site;
  await site.go('sql');
  await site.runSql("select '华为', brnad from input", 'error');
  expect(await page.getByRole('alert').textContent()).toContain('brand');
  expect(await page.locator('.cm-lintRange-error').textContent()).toBe('brnad');

  await page.getByRole('textbox', { name: 'SQL' }).fill('');
  await page.keyboard.type('select uni');
  await page.getByRole('option', { name: /^units/ }).click();
  await page.keyboard.type(' from input limit 1');
  await site.click('Run');
  expect(await site.cells('Result')).toEqual([['10']]);
});

test('a million rows scroll, page, sort and search', async () => {
  const site = await open({
    'ids.csv': `id\n${Array.from({ length: 1_000_001 }, (_, id) => id).join('\n')}`,
  });
  const last = async () => (await site.cells('Rows')).at(-1);
  await site
    .panel('Rows')
    .locator('.grid')
    .evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expect.poll(last).toEqual(['499999']);
  await site.click('Next');
  await site.click('Next');
  await expect.poll(last).toEqual(['1000000']);

  await site.click('id', site.panel('Rows'));
  await site.click('id ↑', site.panel('Rows'));
  await site.type('Search', '77777');
  expect((await site.cells('Rows')).slice(0, 2)).toEqual([['977777'], ['877777']]);
});

test('a table too large to keep is read again, for a filter too, with progress', async () => {
  function withLittleMemory() {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.type === 'coordinate') message.memoryLimit = 48 << 20;
      post.call(this, message, ...rest);
    };
  }
  const rows = 'x,1,2,3,4\nx,1,2,3,4\ny,5,6,7,8\n'.repeat(700_000);
  const site = await open({ 'large.csv': `kind,a,b,c,d\n${rows}` }, { before: withLittleMemory });
  expect((await site.totals())[0]).toBe('2,100,000');
  await site.click('y', site.panel('kind'));
  expect((await site.totals())[0]).toBe('700,000');
  expect((await site.cells('Rows'))[0]).toEqual(['y', '5', '6', '7', '8']);

  // Only a job that reads the file has bytes to show, and this one is slow enough to show them.
  await site.go('sql');
  await site.page
    .getByRole('textbox', { name: 'SQL' })
    .fill('select max(x * a % 977) from input lateral view explode(sequence(1, 1000 + a)) t as x');
  await site.button('Run').click();
  await site.page.getByText(/of 21 MB · .*B\/s · .* left/).waitFor();
  await site.button('Cancel').click();
  await site.settle('idle');
});

test('markup and formulas stay text in names, cells and downloads', async () => {
  const site = await open({ [`${MARKUP}.csv`]: `${MARKUP},a\`b,n\n=1+1,${MARKUP},1\nplain,x,2\n` });
  expect((await site.cells('Rows'))[0]).toEqual(['=1+1', MARKUP, '1']);
  await site.click(MARKUP, site.panel('a`b'));
  expect(await site.page.locator('main img').count()).toBe(0);
  const { text, said } = await site.downloadFrom('Rows', 'CSV');
  expect(text).toContain(`"'=1+1",${MARKUP},1`);
  expect(said).toContain("1 cell got a leading '");
  expect((await site.downloadFrom(MARKUP, 'TSV')).name).toMatch(/^[\w-]+\.tsv$/);
});

async function save(site, panel, name) {
  await site.click('Save as a table', site.panel(panel));
  await site.field('Table name').fill(name);
  await site.button('Save').click();
}

test('a saved table outlives a reload, and is looked up, joined, replaced and deleted', async () => {
  const site = await open({ 'artists.csv': ARTISTS });
  const { page } = site;
  await save(site, 'Rows', 'bands');
  await page.getByRole('dialog').waitFor({ state: 'detached' });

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
  const site = await open({
    'ids.csv': `id\n${Array.from({ length: 200_000 }, (_, id) => (id * 7919 ** 2) % 1e9).join('\n')}`,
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
