import type { Report } from 'dropreduce';
import { Button } from '../controls/Button.tsx';
import { Failure } from '../controls/Notice.tsx';
import { useTask } from '../controls/task.ts';
import { enqueue } from '../engine/jobs.ts';
import { prepare, type Query, toRequest } from '../engine/query.ts';
import { t, tEngine } from '../language/translate.ts';
import { saveStream } from '../transfer/file.ts';

/** The first records that a query could not read, and a download of them all. */
export function Rejects({ report, query }: { report: Report; query: Query | undefined }) {
  const task = useTask();
  if (report.rejected === 0 || !query) return null;
  const download = (controller: AbortController) =>
    enqueue(async (analyzer, options) => {
      await prepare(analyzer, query, options);
      await saveStream(analyzer.rejects(toRequest(query), options), 'rejects');
    }, controller);
  return (
    <>
      <div class="subhead">
        <h3>{t('{n} unreadable record|{n} unreadable records', { n: report.rejected })}</h3>
        <Button icon="download" disabled={task.running} onClick={() => task.start(download)}>
          {t('Download them all')}
        </Button>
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
