import { Button } from '../controls/Button.tsx';
import { Icon, type IconName } from '../controls/Icon.tsx';
import { savedTables } from '../engine/tables.ts';
import { choose } from '../intake/Choosers.tsx';
import { opening, takeFiles } from '../intake/intake.ts';
import { makeSample } from '../intake/sample.ts';
import type { SampleName } from '../intake/sample-worker.ts';
import { type Phrase, t } from '../language/translate.ts';
import { link, openView, resetLink, setting, view } from '../state/link.ts';

const SAMPLES: [SampleName, IconName, Phrase, Phrase][] = [
  ['tv', 'tv', 'Set-top-box logs', 'Daily top 10, ratings and channel flow'],
  ['access', 'access', 'Web access logs', 'Traffic, top URLs and visitors'],
  ['urls', 'link', 'URL logs', 'Top domains, ready for Hive'],
  ['table', 'table', 'Any table', 'A profile of every column'],
  ['text', 'text', 'Plain text', 'Word counts and a sorted list'],
];

function WaitingLink() {
  if (Object.keys(link.value).length === 0) return null;
  const sql = view.value === 'sql' && setting('sql');
  return (
    <div class="card form waiting">
      <div class="subhead">
        <p>
          {t(
            sql
              ? 'This link holds a query. It runs on the files that you drop.'
              : 'This link holds a view and its settings. They apply to the files that you drop.',
          )}
        </p>
        <Button kind="quiet" onClick={resetLink}>
          {t('Discard')}
        </Button>
      </div>
      {sql && <pre class="code">{sql}</pre>}
    </div>
  );
}

export function Welcome() {
  const saved = savedTables.value.length;
  return (
    <div class="welcome">
      <div>
        <h1>{t('Drop your logs. Get answers.')}</h1>
        <p class="lead">
          {t('Counts, totals and top-N over gigabytes, in seconds. No cluster and nothing to install.')}
        </p>
      </div>
      <WaitingLink />
      <div class="drop-zone" aria-busy={opening.value}>
        <Icon name="drop" />
        <strong>{t(opening.value ? 'Opening…' : 'Drop files or folders anywhere on this page')}</strong>
        <p>{t('Logs, CSV, Excel, JSON Lines, XML or text, also in zip, gzip, bzip2 or zstd')}</p>
        <div class="tools">
          <Button kind="primary" icon="sources" onClick={() => choose('files')}>
            {t('Choose files')}
          </Button>
          <Button icon="folder" onClick={() => choose('folder')}>
            {t('Choose a folder')}
          </Button>
          {saved > 0 && (
            <Button icon="saved" onClick={() => openView('saved')}>
              {t('{n} saved table|{n} saved tables', { n: saved })}
            </Button>
          )}
        </div>
        <small>
          <Icon name="lock" /> {t('Your files stay on this device. Nothing is uploaded.')}
        </small>
      </div>
      <section>
        <h2>{t('Try a sample')}</h2>
        <div class="samples">
          {SAMPLES.map(([name, icon, title, about]) => (
            <button key={name} type="button" class="card" onClick={() => takeFiles(makeSample(name))}>
              <Icon name={icon} />
              <strong>{t(title)}</strong>
              <span>{t(about)}</span>
            </button>
          ))}
        </div>
      </section>
    </div>
  );
}
