import { DropreduceError } from 'dropreduce';
import { useState } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { closeDialog, Dialog } from '../controls/Dialog.tsx';
import { TextField } from '../controls/fields.tsx';
import { Failure, Notice } from '../controls/Notice.tsx';
import { Progress } from '../controls/Progress.tsx';
import { useTask } from '../controls/task.ts';
import type { Query } from '../engine/query.ts';
import { saveTable } from '../engine/saved.ts';
import { sources, urlLogs } from '../engine/tables.ts';
import { t } from '../language/translate.ts';

const inUse = () => [...sources.value, ...urlLogs.value.values()];

/** A saved table under one of these names would hide the user's files, or a table of the page's own. */
const isReserved = (name: string) =>
  name.startsWith('_') ||
  ['input', 'viewing', ...inUse().map((table) => table.name.toLowerCase())].includes(name.toLowerCase());

export function SaveDialog({ name: suggestion, query }: { name: string; query: Query }) {
  const [typed, setTyped] = useState(suggestion.replace(/[^\p{L}\p{N}]+/gu, '_'));
  const [taken, setTaken] = useState<string>();
  const task = useTask();
  const name = typed.trim();
  const replacing = taken === name;

  async function save(controller: AbortController) {
    try {
      await saveTable(name, query, replacing, controller);
      closeDialog();
    } catch (error) {
      if (error instanceof DropreduceError && error.code === 'exists') setTaken(name);
      else throw error;
    }
  }

  return (
    <Dialog title={t('Save as a table')}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          task.start(save);
        }}
      >
        <TextField
          label={t('Table name')}
          hint={t('It stays in this browser, to look up, query and join later.')}
          value={typed}
          eager
          required
          onChange={setTyped}
        />
        {isReserved(name) && <Notice kind="warning">{t('That name is in use. Choose another.')}</Notice>}
        {replacing && (
          <Notice kind="warning">
            {t('There is already a saved table named {name}. Replace it?', { name })}
          </Notice>
        )}
        {task.error && <Failure error={task.error} />}
        {task.running ? (
          <Progress onCancel={closeDialog} />
        ) : (
          <div class="buttons">
            <Button onClick={closeDialog}>{t('Cancel')}</Button>
            <Button kind={replacing ? 'danger' : 'primary'} disabled={!name || isReserved(name)}>
              {t(replacing ? 'Replace' : 'Save')}
            </Button>
          </div>
        )}
      </form>
    </Dialog>
  );
}
