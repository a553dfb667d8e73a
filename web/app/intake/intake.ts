import { batch, signal } from '@preact/signals';
import type { PlacedFile } from 'dropreduce';
import { abortJobs, isAbort, whileBusy } from '../engine/jobs.ts';
import { addSources, closeSources, sources } from '../engine/tables.ts';
import { t } from '../language/translate.ts';
import { adjust, resetLink, setting, view } from '../state/link.ts';
import { runQuery } from '../state/submitted.ts';

/** True from a drop until its files are tables. */
export const opening = signal(false);
export const intakeFailure = signal<Error | undefined>(undefined);

let latest = 0;

/** In the views that are about several tables, a drop adds to them. Elsewhere it starts afresh. */
export const dropAdds = () => sources.value.length > 0 && ['sources', 'join'].includes(view.value);

/** Gives up on files that are still being listed or made. */
export function abandonIntake() {
  latest++;
  opening.value = false;
}

export function startOver() {
  abortJobs();
  batch(() => {
    abandonIntake();
    intakeFailure.value = undefined;
    runQuery(undefined);
    resetLink();
    closeSources().catch(() => {});
  });
}

async function open(files: PlacedFile[], adding: boolean) {
  if (files.length === 0) throw new Error(t('There are no files in that folder.'));
  const [table] = await addSources(files.toSorted((a, b) => (a.path < b.path ? -1 : 1)));
  if (adding) return view.value === 'sources' && adjust({ table: table?.name });
  if (view.value === 'sql') runQuery(setting('sql'));
  if (view.value === 'saved') adjust({ view: undefined });
}

export async function takeFiles(files: PlacedFile[] | Promise<PlacedFile[]>, adding = false) {
  // With no files open yet, the link's settings are waiting for these.
  if (!adding && (sources.value.length > 0 || opening.value)) startOver();
  const mine = ++latest;
  opening.value = true;
  intakeFailure.value = undefined;
  try {
    await whileBusy(Promise.resolve(files).then((found) => mine === latest && open(found, adding)));
  } catch (error) {
    if (mine === latest && !isAbort(error)) intakeFailure.value = error as Error;
  }
  if (mine === latest) opening.value = false;
}
