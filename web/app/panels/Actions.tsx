import type { Column } from 'dropreduce';
import type { Drawing } from '../charts/drawing.ts';
import { Button, IconButton } from '../controls/Button.tsx';
import { closeDialog, openDialog } from '../controls/Dialog.tsx';
import { engine, whileBusy } from '../engine/jobs.ts';
import { type Query, toSql } from '../engine/query.ts';
import { t } from '../language/translate.ts';
import { openView } from '../state/link.ts';
import { runQuery } from '../state/submitted.ts';
import { DownloadDialog } from '../transfer/DownloadDialog.tsx';
import { SaveDialog } from '../transfer/SaveDialog.tsx';

async function showSql(query: Query) {
  const sql = await whileBusy(engine().then((analyzer) => toSql(analyzer, query)));
  closeDialog();
  openView('sql', { sql });
  runQuery(sql);
}

interface Props {
  /** What a download or a saved table is called. */
  name: string;
  query: Query | undefined;
  columns?: Column[];
  chart?: { title: string; drawing: Drawing };
  /** Spells the buttons out, for a view's main result. */
  labelled?: boolean;
  withoutSql?: boolean;
}

/** What can be done with any result. */
export function Actions({ name, query, columns, chart, labelled, withoutSql }: Props) {
  const actions = [
    ['sql', t('Show SQL'), showSql],
    ['saved', t('Save as a table'), (query: Query) => openDialog(<SaveDialog name={name} query={query} />)],
    [
      'download',
      t('Download'),
      (query: Query) => openDialog(<DownloadDialog {...{ name, query, columns, chart }} />),
    ],
  ] as const;
  return (
    <div class={`actions ${labelled ? 'labelled' : ''}`}>
      {actions.slice(withoutSql ? 1 : 0).map(([icon, label, act]) => {
        const button = { icon, disabled: !query, onClick: () => query && act(query) };
        return labelled ? (
          <Button key={icon} {...button}>
            {label}
          </Button>
        ) : (
          <IconButton key={icon} {...button} label={label} />
        );
      })}
    </div>
  );
}
