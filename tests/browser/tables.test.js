import { expect, test } from 'vitest';
import { ALBUMS, ARTISTS, LISTINGS, MARKUP, SALES } from './inputs.js';
import { useSite } from './visit.js';

const visit = useSite();

test('a table is profiled, and its values, bins and blanks filter it', async () => {
  const site = await visit({ files: { 'sales.csv': SALES } });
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
  await site.checkSql('Totals', 'brand', 'units', 'sold', 'Rows');
  await site.click('units 20 – 22');
  await site.click('1', site.panel('city'));
  expect(await site.cells('Rows')).toEqual([['华为', '5', '2019-02-01', 'NULL']]);
});

test('a bin holds exactly the rows that it counts', async () => {
  const site = await visit({
    files: {
      'tenths.csv': `x\n${Array.from({ length: 31 }, (_, x) => (x / 10).toFixed(1)).join('\n')}`,
    },
  });
  await site.click('0.3 – 0.4: 1');
  expect(await site.cells('Rows')).toEqual([['0.3']]);
});

test('a late decimal widens its column in the profile', async () => {
  const site = await visit({
    files: { 'late.csv': `n\n${'1\n2\n'.repeat(1_000_000)}2.5\n${'1\n'.repeat(3_000_000)}` },
  });
  expect(await site.panel('n').textContent()).toContain('Decimal number');
  await site.click('2.5 – 2.55: 1');
  expect(await site.cells('Rows')).toEqual([['2.5']]);
});

test('Group gives totals by brand and month, top-N in each, and one file a key', async () => {
  const site = await visit({ files: { 'sales.csv': SALES } });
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
  const site = await visit({ files: { 'sales.csv': SALES } });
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
  const site = await visit({ files: { 'albums.csv': ALBUMS, 'artists.csv': ARTISTS } });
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
  const site = await visit({ files: { 'listings.csv': LISTINGS } });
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
  await site.checkSql('Result');
  await site.click('Show rows');
  expect(await site.cells('A required field is blank')).toEqual([
    ['listings.csv', '6', 'Clerk', 'NULL', 'Filing'],
  ]);
  await site.click('Show SQL', site.panel('A required field is blank'));
  expect((await site.cells('Result'))[0].slice(0, 3)).toEqual(['listings.csv', '6', 'Clerk']);
  await site.go('clean');
  await site.field('city').uncheck();
  await site.settle();
  expect(await site.cells('Result')).toHaveLength(5);
});

test('a recipe that reads in its own way has its own rejects, and SQL that says so', async () => {
  const site = await visit({ files: { 'listings.csv': `${LISTINGS}"Baker,Xian,Bread\n` } });
  const rejectedLines = async () => {
    const { bytes } = await site.receive(() => site.button('Download them all').click());
    return bytes
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).line);
  };
  expect(await rejectedLines()).toEqual([5, 8]);
  await site.go('clean');
  expect(await rejectedLines()).toEqual([8]);
  await site.click('Show SQL', site.panel('Result'));
  expect(await rejectedLines()).toEqual([8]);

  await site.go('recipes');
  await site.select('Recipe', 'word-count');
  expect((await site.cells('Result'))[0]).toEqual(['analyst', '2']);
  await site.checkSql('Result');
});

test('Sources corrects how a file is read, with a preview', async () => {
  const site = await visit({ files: { 'pairs.txt': 'a;b\n007;2\n008;3\n' } });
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
  const site = await visit({ files: { 'sales.csv': SALES } });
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

test('markup and formulas stay text in names, cells and downloads', async () => {
  const site = await visit({
    files: { [`${MARKUP}.csv`]: `${MARKUP},a\`b,n\n=1+1,${MARKUP},1\nplain,x,2\n` },
  });
  expect((await site.cells('Rows'))[0]).toEqual(['=1+1', MARKUP, '1']);
  await site.click(MARKUP, site.panel('a`b'));
  expect(await site.page.locator('main img').count()).toBe(0);
  const { text, said } = await site.downloadFrom('Rows', 'CSV');
  expect(text).toContain(`"'=1+1",${MARKUP},1`);
  expect(said).toContain("1 cell got a leading '");
  expect((await site.downloadFrom(MARKUP, 'TSV')).name).toMatch(/^[\w-]+\.tsv$/);
});
