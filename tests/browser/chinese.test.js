import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { open } from '../../dist/lib/index.js';
import { root } from '../../scripts/programs.js';
import { chinese } from '../../web/app/language/chinese.ts';
import { SENTENCES } from '../../web/app/language/engine-chinese.ts';
import { toChinese } from '../../web/app/language/sentences.ts';
import { ACCESS, LISTINGS } from './inputs.js';
import { useSite } from './visit.js';

const visit = useSite();

function sourceOf(...folders) {
  const files = folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(root, folder, name)),
  );
  return files
    .filter((file) => /(?<!chinese)\.(rs|sql|tsx?)$/.test(file))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
}

test('every translated sentence is one that the engine still says', () => {
  // A note's key is written as an identifier, and a long text over several lines.
  const plain = (text) =>
    text
      .replace(/\\\n\s*|\\/g, '')
      .replaceAll('_', ' ')
      .toLowerCase();
  const source = plain(sourceOf('crate/src', 'crate/recipes', 'web/lib'));
  const parts = (english) => english.split(/…|: |^it is /).map((part) => plain(part.trim()));
  const stale = Object.keys(SENTENCES).filter(
    (english) => !parts(english).every((part) => source.includes(part)),
  );
  expect(stale).toEqual([]);
});

test('every translated phrase is one that the page still says', () => {
  const source = sourceOf('web/app');
  const isUsed = (phrase) => source.includes(`'${phrase}'`) || source.includes(`"${phrase}"`);
  expect(Object.keys(chinese).filter((phrase) => !isUsed(phrase))).toEqual([]);
});

test('every parameter of a recipe is described in Chinese', async () => {
  const analyzer = await open({ threads: 1 });
  const parameters = (await analyzer.recipes()).flatMap((recipe) => recipe.parameters);
  await analyzer.close();
  const shown = parameters.filter(({ type }) => type !== 'table' && type !== 'rule');
  const translations = shown.map(({ description }) => toChinese(description));
  expect(translations.filter((text) => /[a-z] [a-z]/.test(text))).toEqual([]);
});

test('errors, rejects and notes are in Chinese on the Chinese page', async () => {
  const site = await visit({ locale: 'zh-CN' });
  const alert = () => site.page.getByRole('alert').textContent();
  await site.choose({ 'paper (1).pdf': '%PDF-1.7\n\0\0\0' });
  await site.settle('error');
  await expect.poll(alert).toContain('无法读取 paper (1).pdf（它是 PDF 文件）。');

  await site.open({ 'access.log': ACCESS });
  expect((await site.cells('处理报告'))[0][2]).toMatch(/不符合日志的格式。$/);
  await site.open({ 'listings.csv': LISTINGS });
  const report = await site.panel('处理报告').textContent();
  expect(report).toContain('此行有 5 个字段，而表有 3 列。可在“数据源”中');
  expect(report).toContain('首行是列名');

  await site.go('sql');
  for (const [sql, message] of [
    ['select ctiy from input', '没有名为 ctiy 的列。是不是想写 city？'],
    ['select city，title from input', '请使用英文半角标点'],
    ['select 1 / length(city) / 0 from input', '除数为零。改用 try_divide 可得到 NULL。'],
    ['select city, count(*) from input', 'city 既不在 GROUP BY 中'],
  ]) {
    await site.runSql(sql, 'error');
    expect(await alert()).toContain(message);
  }
});
