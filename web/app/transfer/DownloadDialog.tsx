import type { Column, ExportOptions, OutputFormat, Written } from 'dropreduce';
import { useState } from 'preact/hooks';
import type { Drawing } from '../charts/drawing.ts';
import { Button } from '../controls/Button.tsx';
import { closeDialog, Dialog, openDialog } from '../controls/Dialog.tsx';
import { Checkbox, named, Select, TextField } from '../controls/fields.tsx';
import { useLoaded } from '../controls/loaded.ts';
import { Failure, Notice } from '../controls/Notice.tsx';
import { Progress } from '../controls/Progress.tsx';
import { Rules } from '../controls/Rules.tsx';
import { useTask } from '../controls/task.ts';
import { enqueue } from '../engine/jobs.ts';
import { columnsOf, type Query } from '../engine/query.ts';
import { formatBytes } from '../language/format.ts';
import { type Phrase, t } from '../language/translate.ts';
import { exportRows } from './export.ts';
import { saveBlob } from './file.ts';

type Format = OutputFormat | 'png';

const FORMATS: [Format, string, Phrase][] = [
  ['csv', 'CSV', 'For spreadsheets'],
  ['xlsx', 'Excel', 'With typed cells'],
  ['tsv', 'TSV', 'For scripts'],
  ['jsonl', 'JSON Lines', 'One object a line'],
  ['hive', 'Hive', 'With CREATE TABLE'],
  ['arrow', 'Arrow', 'For pandas and Polars'],
  ['png', 'PNG', 'The chart as an image'],
];

interface Props {
  /** The file's name, without its extension. */
  name: string;
  query: Query;
  columns?: Column[];
  chart?: { title: string; drawing: Drawing };
  preset?: { format: OutputFormat; compress?: ExportOptions['compress'] };
}

function Outcome({
  name,
  query,
  size,
  written,
}: Pick<Props, 'name' | 'query'> & { size: number; written: Written }) {
  const { report, guarded, ddl } = written;
  return (
    <>
      <Notice kind="done">
        {t('Wrote {n} row, {size}.|Wrote {n} rows, {size}.', { n: report.rows, size: formatBytes(size) })}{' '}
        {report.rejected > 0 &&
          t('{n} record could not be read.|{n} records could not be read.', { n: report.rejected })}{' '}
        {guarded > 0 &&
          t(
            "{n} cell got a leading ' so that spreadsheets do not run it.|{n} cells got a leading ' so that spreadsheets do not run them.",
            { n: guarded },
          )}
      </Notice>
      <Rules
        rules={report.rules}
        query={query}
        action={t('Download rows')}
        onAct={(dropped) => openDialog(<DownloadDialog {...dropped} />)}
      />
      {ddl && (
        <>
          <pre class="code">{ddl}</pre>
          <div>
            <Button icon="download" onClick={() => saveBlob(new Blob([ddl]), name, 'sql')}>
              {t('Download this statement')}
            </Button>
          </div>
        </>
      )}
    </>
  );
}

export function DownloadDialog({ name, query, columns: known, chart, preset }: Props) {
  const [format, setFormat] = useState<Format>(preset?.format ?? 'csv');
  const [compress, setCompress] = useState<'' | 'gz' | 'bz2'>(preset?.compress ?? '');
  const [partitionBy, setPartitionBy] = useState('');
  const [exact, setExact] = useState(false);
  const [table, setTable] = useState(name.replace(/[^\p{L}\p{N}]+/gu, '_'));
  const [outcome, setOutcome] = useState<{ size: number; written: Written }>();
  const { value: columns = [] } = useLoaded(
    async () => known ?? enqueue((analyzer, job) => columnsOf(analyzer, query, job)),
  );
  const task = useTask();
  const compressible = !['xlsx', 'arrow', 'png'].includes(format);

  async function download(controller: AbortController) {
    setOutcome(undefined);
    if (format === 'png') {
      const { toImage } = await import('../charts/echarts.ts');
      if (chart) saveBlob(await toImage(chart.title, chart.drawing), name, 'png');
      return closeDialog();
    }
    const choices = {
      compress: (compressible && compress) || undefined,
      partitionBy: partitionBy ? [partitionBy] : undefined,
      exact: format === 'csv' && exact,
      ...(format === 'hive' && { table }),
    };
    const { size, written } = await exportRows(query, name, format, choices, controller);
    if (written) setOutcome({ size, written });
  }

  return (
    <Dialog title={t('Download')}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          task.start(download);
        }}
      >
        <fieldset class="formats" aria-label={t('Format')}>
          {FORMATS.filter(([value]) => value !== 'png' || chart).map(([value, label, hint]) => (
            <label key={value}>
              <input
                type="radio"
                name="format"
                checked={format === value}
                onChange={() => setFormat(value)}
              />
              <strong>{label}</strong>
              <small>{t(hint)}</small>
            </label>
          ))}
        </fieldset>
        {format !== 'png' && (
          <div class="fields">
            {compressible && (
              <Select
                label={t('Compression')}
                value={compress}
                options={[
                  ['', t('None')],
                  ['gz', 'gzip'],
                  ['bz2', 'bzip2'],
                ]}
                onChange={setCompress}
              />
            )}
            {columns.length > 1 && (
              <Select
                label={t('One file for each')}
                value={partitionBy}
                options={[['', t('Do not split')], ...named(columns)]}
                onChange={setPartitionBy}
              />
            )}
            {format === 'hive' && (
              <TextField label={t('Table name')} value={table} eager required onChange={setTable} />
            )}
          </div>
        )}
        {format === 'csv' && (
          <Checkbox
            label={t('Exact, for programs: no BOM, and no guard against formulas')}
            checked={exact}
            onChange={setExact}
          />
        )}
        {task.error && <Failure error={task.error} />}
        {outcome && <Outcome name={name} query={query} {...outcome} />}
        {task.running ? (
          <Progress onCancel={closeDialog} />
        ) : (
          <div class="buttons">
            <Button onClick={closeDialog}>{t('Close')}</Button>
            <Button kind="primary" icon="download">
              {t('Download')}
            </Button>
          </div>
        )}
      </form>
    </Dialog>
  );
}
