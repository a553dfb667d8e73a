import { Dialog, openDialog } from '../controls/Dialog.tsx';
import { Notice } from '../controls/Notice.tsx';
import { type Dropped, Rules } from '../controls/Rules.tsx';
import type { Answer } from '../engine/answer.ts';
import { formatBytes } from '../language/format.ts';
import { t, tEngine } from '../language/translate.ts';
import { Card } from './Panel.tsx';
import { Rejects } from './Rejects.tsx';
import { QueryRows } from './RowsPanel.tsx';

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

const showDropped = (dropped: Dropped) =>
  openDialog(
    <Dialog wide title={t('Rows dropped')}>
      <QueryRows {...dropped} />
    </Dialog>,
  );

/** What was read to give an answer, and what was left out. */
export function Report({ answer: { result, query } }: { answer: Answer }) {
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
        <Rules rules={report.rules} query={query} action={t('Show rows')} onAct={showDropped} />
        <Rejects report={report} query={query} />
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
