import { computed } from '@preact/signals';
import { failures } from '../controls/Notice.tsx';
import { busy, cancelled } from '../engine/jobs.ts';
import { savedTables, sources } from '../engine/tables.ts';
import { opening } from '../intake/intake.ts';
import { view } from '../state/link.ts';

/** Whether the view has anything to work on. Saved tables will do for all but the views of files. */
export const working = computed(
  () =>
    sources.value.length > 0 ||
    view.value === 'saved' ||
    (savedTables.value.length > 0 && view.value !== 'dashboard' && view.value !== 'sources'),
);

export const state = computed(() => {
  if (cancelled.value) return 'idle';
  if (opening.value || (working.value && busy.value)) return 'running';
  if (failures.value > 0) return 'error';
  return working.value ? 'done' : 'idle';
});
