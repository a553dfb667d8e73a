import type { InputFormat, Inspection, ReadOptions, TableInfo } from 'dropreduce';
import { useMemo, useState } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { named, type Options, Segments, Select, TextField } from '../controls/fields.tsx';
import { useLoaded } from '../controls/loaded.ts';
import { Failure } from '../controls/Notice.tsx';
import { useTask } from '../controls/task.ts';
import { describeFiles } from '../dashboards/Dashboard.tsx';
import { useAnswer } from '../engine/answer.ts';
import { enqueue } from '../engine/jobs.ts';
import { quoteName } from '../engine/quote.ts';
import { configureSource, generation, removeSource, sources, strays } from '../engine/tables.ts';
import { choose } from '../intake/Choosers.tsx';
import { formatBytes } from '../language/format.ts';
import { t, typeName } from '../language/translate.ts';
import { BLOCK_ROWS, Grid } from '../panels/Grid.tsx';
import { Card } from '../panels/Panel.tsx';
import { Rejects, Warnings } from '../panels/Report.tsx';
import { adjust } from '../state/link.ts';

const LISTED_FILES = 200;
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

function ReadingForm({ source }: { source: TableInfo }) {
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
  const bound = (name: keyof ReadOptions) => ({
    value: String(options[name] ?? ''),
    onChange: (value: string) => change({ [name]: value }),
  });
  const automatic = ['', t('Automatic')] as const;
  const format = options.format ?? source.format;
  const tabular = ['csv', 'xlsx', 'hive'].includes(format);
  const recognised = formats().find(([name]) => name === source.format)?.[1];

  return (
    <>
      <div class="fields">
        <Select
          label={t('Format')}
          options={[['', options.format ? automatic[1] : `${automatic[1]}: ${recognised}`], ...formats()]}
          {...bound('format')}
        />
        {!['xlsx', 'arrow'].includes(format) && (
          <Select
            label={t('Encoding')}
            options={[automatic, ...ENCODINGS.map((name) => [name, name.toUpperCase()] as const)]}
            {...bound('encoding')}
          />
        )}
        {['csv', 'hive'].includes(format) && (
          <TextField
            label={t('Delimiter')}
            placeholder={automatic[1]}
            hint={t('One character, tab or whitespace')}
            {...bound('delimiter')}
          />
        )}
        {['csv', 'xlsx'].includes(format) && (
          <Select
            label={t('First row')}
            options={[automatic, ['true', t('Column names')], ['false', t('Data')]]}
            value={String(options.header ?? '')}
            onChange={(header) => change({ header: header ? header === 'true' : undefined })}
          />
        )}
        {tabular && (
          <TextField
            label={t('Column names')}
            placeholder={automatic[1]}
            hint={t('Separated by commas')}
            {...bound('columns')}
          />
        )}
        {(tabular || ['jsonl', 'xml'].includes(format)) && (
          <Select
            label={t('Types')}
            options={[automatic, ['text', t('Keep everything as text')]]}
            {...bound('types')}
          />
        )}
        {format === 'csv' && (
          <Select
            label={t('Surplus fields')}
            options={[
              ['', t('Reject the row')],
              ['last', t('Keep in the last column')],
            ]}
            {...bound('overflow')}
          />
        )}
        {format === 'xml' && (
          <TextField label={t('Row element')} placeholder={automatic[1]} {...bound('row')} />
        )}
        {format === 'xlsx' && <TextField label={t('Sheet')} placeholder={automatic[1]} {...bound('sheet')} />}
        {format === 'access' && (
          <TextField
            wide
            label={t('Log format')}
            placeholder={automatic[1]}
            hint={t('Paste an nginx log_format or an Apache LogFormat')}
            {...bound('log_format')}
          />
        )}
      </div>
      {task.error && <Failure error={task.error} />}
    </>
  );
}

function Preview({ inspection: { columns, rows } }: { inspection: Inspection }) {
  const result = useMemo(() => ({ columns, rowCount: rows.length, rows: async () => rows }), [rows]);
  return (
    <Card title={t('Preview')} note={t('The first rows, as they are now read')}>
      <div class="stack">
        <dl class="facts">
          {columns.map(({ name, type }) => (
            <div key={name}>
              <dt>{typeName(type)}</dt>
              <dd>{name}</dd>
            </div>
          ))}
        </dl>
        <div>
          <Grid label={t('Preview')} result={result} head={rows} />
        </div>
      </div>
    </Card>
  );
}

/** Reads the whole table, to find every record that cannot be read. */
function Soundness({ source }: { source: TableInfo }) {
  const { result, error, fresh } = useAnswer(
    { sql: `SELECT count(*) FROM ${quoteName(source.name)}` },
    { priority: -1 },
  );
  const report = result?.report;
  return (
    <Card
      title={t('Unreadable records')}
      note={report && t('{n} record|{n} records', { n: report.records })}
      pending={!fresh}
    >
      {error && <Failure error={error} />}
      {report && (
        <div class="stack">
          <Warnings warnings={report.warnings} />
          {report.rejected === 0 && <p>{t('Every record could be read.')}</p>}
          <Rejects report={report} table={source.name} />
        </div>
      )}
    </Card>
  );
}

export function SourcesView({ source }: { source: TableInfo }) {
  const { value: inspection, error } = useLoaded(
    () => enqueue((analyzer, options) => analyzer.inspect(source.name, { ...options, rows: BLOCK_ROWS })),
    `${generation.value} ${source.name}`,
  );
  return (
    <>
      <div class="view-head">
        <h1>{t('Sources')}</h1>
        <p>{t('What was recognised in your files. Correct anything that is wrong.')}</p>
      </div>
      <div class="tools">
        <Segments
          label={t('Table')}
          value={source.name}
          options={named(sources.value)}
          onChange={(table) => adjust({ table, filters: undefined })}
        />
        <Button icon="add" onClick={() => choose('files', 'add')}>
          {t('Add a table')}
        </Button>
      </div>
      <Warnings warnings={strays.value} />
      <Card
        title={source.name}
        note={describeFiles(source)}
        actions={
          <Button kind="quiet" icon="close" onClick={() => removeSource(source.name)}>
            {t('Remove')}
          </Button>
        }
      >
        <div class="stack">
          <ul class="notes" lang="en">
            {source.notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
          <ReadingForm key={source.name} source={source} />
          {source.files.length > 1 && (
            <details>
              <summary>{t('{n} file|{n} files', { n: source.files.length })}</summary>
              <ul class="files">
                {source.files.slice(0, LISTED_FILES).map(({ path, size }, index) => (
                  <li key={index}>
                    {path} <span>{formatBytes(size)}</span>
                  </li>
                ))}
                {source.files.length > LISTED_FILES && <li>…</li>}
              </ul>
            </details>
          )}
        </div>
      </Card>
      {error && <Failure error={error} />}
      {inspection && <Preview inspection={inspection} />}
      <Soundness source={source} />
    </>
  );
}
