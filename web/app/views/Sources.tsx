import type { Inspection, TableInfo } from 'dropreduce';
import { useMemo } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { named, Segments } from '../controls/fields.tsx';
import { useLoaded } from '../controls/loaded.ts';
import { Failure } from '../controls/Notice.tsx';
import { describeFiles } from '../dashboards/Dashboard.tsx';
import { useAnswer } from '../engine/answer.ts';
import { enqueue } from '../engine/jobs.ts';
import { quoteName } from '../engine/quote.ts';
import { generation, removeSource, sources, strays } from '../engine/tables.ts';
import { choose } from '../intake/Choosers.tsx';
import { formatBytes } from '../language/format.ts';
import { t, tEngine, typeName } from '../language/translate.ts';
import { BLOCK_ROWS } from '../panels/blocks.ts';
import { Grid } from '../panels/Grid.tsx';
import { Card } from '../panels/Panel.tsx';
import { Rejects } from '../panels/Rejects.tsx';
import { Warnings } from '../panels/Report.tsx';
import { adjust } from '../state/link.ts';
import { ReadingForm } from './ReadingForm.tsx';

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
  const { query, result, error, fresh } = useAnswer(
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
          <Rejects report={report} query={query} />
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
          <ul class="notes">
            {source.notes.map((note) => (
              <li key={note}>{tEngine(note)}</li>
            ))}
          </ul>
          <ReadingForm key={source.name} source={source} />
          {source.files.length > 1 && (
            <details>
              <summary>{t('{n} file|{n} files', { n: source.fileCount })}</summary>
              <ul class="files">
                {source.files.map(({ name, size }, index) => (
                  <li key={index}>
                    {name} <span>{formatBytes(size)}</span>
                  </li>
                ))}
                {source.fileCount > source.files.length && <li>…</li>}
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
