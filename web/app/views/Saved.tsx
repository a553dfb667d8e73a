import type { SavedTable } from 'dropreduce';
import { useState } from 'preact/hooks';
import { Button, IconButton } from '../controls/Button.tsx';
import { closeDialog, Dialog, openDialog } from '../controls/Dialog.tsx';
import { InlineField, NameSelect } from '../controls/fields.tsx';
import { Failure } from '../controls/Notice.tsx';
import { useTask } from '../controls/task.ts';
import { asText, isNumeric, quoteName, quoteText, where } from '../engine/quote.ts';
import { deleteTable, storageFailure } from '../engine/saved.ts';
import { pick, savedTables } from '../engine/tables.ts';
import { formatBytes, formatNumber } from '../language/format.ts';
import { t } from '../language/translate.ts';
import { QueryRows } from '../panels/RowsPanel.tsx';
import { adjust, setting } from '../state/link.ts';
import { language } from '../state/preferences.ts';

function DeleteDialog({ name }: { name: string }) {
  const task = useTask();
  return (
    <Dialog title={t('Delete {name}?', { name })}>
      <div class="stack">
        <p>{t('This cannot be undone.')}</p>
        {task.error && <Failure error={task.error} />}
        <div class="buttons">
          <Button onClick={closeDialog}>{t('Cancel')}</Button>
          <Button kind="danger" onClick={() => task.start(() => deleteTable(name).then(closeDialog))}>
            {t('Delete')}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

function Browser({ table }: { table: SavedTable }) {
  const [column, setColumn] = useState<string>();
  const [value, setValue] = useState('');
  const key = pick(table.columns, column);
  const matches = (): string[] => {
    if (!key || !value) return [];
    if (isNumeric(key.type)) return [`${quoteName(key.name)} = TRY_CAST(${quoteText(value)} AS ${key.type})`];
    return [`${asText(key)} = ${quoteText(value)}`];
  };
  return (
    <>
      <div class="tools">
        {t('Look up by')}
        <NameSelect label={t('Key column')} value={key?.name} among={table.columns} onChange={setColumn} />
        <InlineField type="search" label={t('Key')} value={value} onChange={setValue} />
      </div>
      <QueryRows
        title={table.name}
        name={table.name}
        query={{ sql: `SELECT * FROM ${quoteName(table.name)}${where(matches())}` }}
        labelled
      />
    </>
  );
}

export function SavedView() {
  const current = pick(savedTables.value, setting('saved'));
  return (
    <>
      <div class="view-head">
        <h1>{t('Saved tables')}</h1>
        <p>{t('Kept in this browser. Use them by name in SQL and in every form.')}</p>
      </div>
      {storageFailure.value && <Failure error={storageFailure.value} />}
      {!current && (
        <p class="card empty">{t('Nothing is saved yet. Choose “Save as a table” on any result.')}</p>
      )}
      {current && (
        <>
          <div class="card form scroller">
            <table class="plain saved">
              <thead>
                <tr>
                  <th>{t('Table')}</th>
                  <th class="number">{t('Rows')}</th>
                  <th class="number">{t('Size')}</th>
                  <th class="number">{t('Saved on')}</th>
                  <td />
                </tr>
              </thead>
              <tbody>
                {savedTables.value.map(({ name, rowCount, bytes, savedAt }) => (
                  <tr key={name}>
                    <th scope="row">
                      <button
                        type="button"
                        class="link"
                        aria-current={name === current.name}
                        onClick={() => adjust({ saved: name })}
                      >
                        {name}
                      </button>
                    </th>
                    <td class="number">{formatNumber(rowCount)}</td>
                    <td class="number">{formatBytes(bytes)}</td>
                    <td class="number">
                      {savedAt.toLocaleString(language.value, { dateStyle: 'medium', timeStyle: 'short' })}
                    </td>
                    <td class="number">
                      <IconButton
                        icon="delete"
                        label={t('Delete {name}', { name })}
                        onClick={() => openDialog(<DeleteDialog name={name} />)}
                      />
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
          <Browser key={`${current.name} ${current.savedAt.getTime()}`} table={current} />
        </>
      )}
    </>
  );
}
