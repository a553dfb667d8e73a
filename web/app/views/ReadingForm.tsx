import type { InputFormat, ReadOptions, TableInfo } from 'dropreduce';
import { useState } from 'preact/hooks';
import { type Options, Select, TextField } from '../controls/fields.tsx';
import { Failure } from '../controls/Notice.tsx';
import { useTask } from '../controls/task.ts';
import { configureSource } from '../engine/tables.ts';
import { t } from '../language/translate.ts';

const ENCODINGS = [
  'utf-8',
  'gb18030',
  'big5',
  'utf-16le',
  'utf-16be',
  'shift_jis',
  'euc-kr',
  'windows-1252',
  'windows-1251',
];

const formats = (): Options<InputFormat> => [
  ['tv', t('Set-top-box log')],
  ['access', t('Web access log')],
  ['csv', t('CSV or other delimited text')],
  ['jsonl', 'JSON Lines'],
  ['xml', 'XML'],
  ['xlsx', 'Excel'],
  ['arrow', 'Arrow'],
  ['hive', 'Hive'],
  ['text', t('Text')],
];

export function ReadingForm({ source }: { source: TableInfo }) {
  // Options that fail stay in the form, since another, such as a log format, may make them work.
  const [options, setOptions] = useState(source.options);
  const task = useTask();
  const change = (changes: Record<string, string | boolean | undefined>) => {
    const next: ReadOptions = Object.fromEntries(
      Object.entries({ ...options, ...changes }).filter(([, value]) => (value ?? '') !== ''),
    );
    setOptions(next);
    task.start(() => configureSource(source.name, next));
  };

  /** The label for leaving an option to the engine, with what it then recognised. */
  const automatic = (name: keyof ReadOptions, found?: string | null) =>
    found && source.options[name] === undefined ? t('Automatic: {found}', { found }) : t('Automatic');
  const bound = (name: keyof ReadOptions) => ({
    value: String(options[name] ?? ''),
    onChange: (value: string) => change({ [name]: value }),
  });
  const choices = (name: keyof ReadOptions, others: Options, found?: string | null) => ({
    ...bound(name),
    options: [['', automatic(name, found)] as const, ...others],
  });
  const text = (name: keyof ReadOptions, found?: string | null) => ({
    ...bound(name),
    placeholder: automatic(name, found),
  });
  const is = (...names: InputFormat[]) => names.some((name) => name === (options.format ?? source.format));

  return (
    <>
      <div class="fields">
        <Select
          label={t('Format')}
          {...choices('format', formats(), new Map<string, string>(formats()).get(source.format))}
        />
        {!is('xlsx', 'arrow') && (
          <Select
            label={t('Encoding')}
            {...choices(
              'encoding',
              ENCODINGS.map((name) => [name, name.toUpperCase()]),
              source.encoding,
            )}
          />
        )}
        {is('csv', 'hive') && (
          <TextField
            label={t('Delimiter')}
            hint={t('One character, tab or whitespace')}
            {...text('delimiter', source.delimiter)}
          />
        )}
        {is('csv', 'xlsx') && (
          <Select
            label={t('First row')}
            {...choices(
              'header',
              [
                ['true', t('Column names')],
                ['false', t('Data')],
              ],
              t(source.header === false ? 'Data' : 'Column names'),
            )}
            onChange={(header) => change({ header: header ? header === 'true' : undefined })}
          />
        )}
        {is('csv', 'xlsx', 'hive') && (
          <TextField label={t('Column names')} hint={t('Separated by commas')} {...text('columns')} />
        )}
        {is('csv', 'xlsx', 'hive', 'jsonl', 'xml') && (
          <>
            <Select label={t('Types')} {...choices('types', [['text', t('Keep everything as text')]])} />
            <Select
              label={t('Numbers')}
              {...choices('decimal', [
                ['point', '1,234.5'],
                ['comma', '1.234,5'],
              ])}
            />
            <Select
              label={t('Dates')}
              {...choices('dates', [
                ['ymd', t('Year first')],
                ['dmy', t('Day first')],
                ['mdy', t('Month first')],
              ])}
            />
          </>
        )}
        {is('csv') && (
          <Select
            label={t('Surplus fields')}
            options={[
              ['', t('Reject the row')],
              ['last', t('Keep in the last column')],
            ]}
            {...bound('overflow')}
          />
        )}
        {is('csv', 'xlsx') && (
          <Select
            label={t('Last row of totals')}
            {...choices('totals', [
              ['reject', t('Reject the row')],
              ['keep', t('Data')],
            ])}
          />
        )}
        {is('xml') && <TextField label={t('Row element')} {...text('row')} />}
        {is('xlsx') && <TextField label={t('Sheet')} {...text('sheet')} />}
        {is('access') && (
          <TextField
            wide
            label={t('Log format')}
            hint={t('Paste an nginx log_format or an Apache LogFormat')}
            {...text('log_format')}
          />
        )}
      </div>
      {task.error && <Failure error={task.error} />}
    </>
  );
}
