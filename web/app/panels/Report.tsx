import type { Report as Reading } from 'dropreduce';
import { Button } from '../controls/Button.tsx';
import { Dialog, openDialog } from '../controls/Dialog.tsx';
import { Failure, Notice } from '../controls/Notice.tsx';
import { useTask } from '../controls/task.ts';
import type { Answer } from '../engine/answer.ts';
import { enqueue } from '../engine/jobs.ts';
import { formatBytes } from '../language/format.ts';
import { t, tEngine } from '../language/translate.ts';
import { saveStream } from '../transfer/file.ts';
import { Card } from './Panel.tsx';
import { QueryRows } from './RowsPanel.tsx';
import { Rules } from './Rules.tsx';

export function Rejects({ report, table }: { report: Reading; table?: string }) {
  const task = useTask();
  if (report.rejected === 0) return null;
  const download = (controller: AbortController) =>
    enqueue((analyzer, options) => saveStream(analyzer.rejects(table, options), 'rejects'), controller);
  return (
    <>
      <div class="subhead">
        <h3>{t('{n} unreadable record|{n} unreadable records', { n: report.rejected })}</h3>
        {table && (
          <Button icon="download" disabled={task.running} onClick={() => task.start(download)}>
            {t('Download them all')}
          </Button>
        )}
      </div>
      {task.error && <Failure error={task.error} />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="scroller" tabIndex={0} aria-label={t('Unreadable records')}>
        <table class="plain rejects">
          <thead>
            <tr>
              <th>{t('File')}</th>
              <th class="number">{t('Line')}</th>
              <th>{t('Reason')}</th>
              <th>{t('Text')}</th>
            </tr>
          </thead>
          <tbody>
            {report.rejects.map(({ file, line, reason, text }, index) => (
              <tr key={index}>
                <td>{file}</td>
                <td class="number">{line}</td>
                <td>{tEngine(reason)}</td>
                <td>
                  <code>{text.slice(0, 400)}</code>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  if (warnings.length === 0) return null;
  return (
    <Notice kind="warning">
      {warnings.map((warning) => (
        <p key={warning} class="verbatim">
          {tEngine(warning)}
        </p>
      ))}
    </Notice>
  );
}

const showReport = () =>
  document.querySelector('.view:not([hidden]) .report')?.scrollIntoView({ block: 'center' });

/** What must not be missed, for the top of a view. The details are in its `Report`. */
export function Cautions({ answer }: { answer: Answer }) {
  const { rejected = 0, warnings = [] } = answer.result?.report ?? {};
  return (
    <>
      <Warnings warnings={warnings} />
      {rejected > 0 && (
        <Notice kind="warning">
          {t('{n} record could not be read.|{n} records could not be read.', { n: rejected })}{' '}
          <button type="button" class="link" onClick={showReport}>
            {t('See which')}
          </button>
        </Notice>
      )}
    </>
  );
}

/** What was read to give an answer, and what was left out. */
export function Report({ answer: { result, query }, table }: { answer: Answer; table?: string }) {
  if (!result || (result.report.files === 0 && result.report.rules.length === 0)) return null;
  const { report } = result;
  const facts = [
    t('{n} file|{n} files', { n: report.files }),
    formatBytes(report.bytes),
    t('{n} record|{n} records', { n: report.records }),
    // A quick query over kept rows may take one thread though the reading took all.
    ...(report.threads > 1 || !crossOriginIsolated
      ? [t('{n} thread|{n} threads', { n: report.threads })]
      : []),
  ];
  return (
    <Card title={t('Report')} note={facts.join(' · ')}>
      <div class="stack report">
        <Rules
          rules={report.rules}
          query={query}
          action={t('Show rows')}
          onAct={(dropped) =>
            openDialog(
              <Dialog wide title={t('Rows dropped')}>
                <QueryRows {...dropped} />
              </Dialog>,
            )
          }
        />
        <Rejects report={report} table={table} />
        <ul class="notes">
          {report.rejected === 0 && <li>{t('Every record could be read.')}</li>}
          {report.notes.map((note) => (
            <li key={note}>{tEngine(note)}</li>
          ))}
        </ul>
      </div>
    </Card>
  );
}
