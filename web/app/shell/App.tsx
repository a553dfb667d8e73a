import { computed } from '@preact/signals';
import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { dialogs } from '../controls/Dialog.tsx';
import { Failure, failures } from '../controls/Notice.tsx';
import { Progress } from '../controls/Progress.tsx';
import { retries } from '../engine/answer.ts';
import { busy, cancel, cancelled } from '../engine/jobs.ts';
import { savedTables, sources } from '../engine/tables.ts';
import { Choosers } from '../intake/Choosers.tsx';
import { abandonIntake, intakeFailure, opening } from '../intake/intake.ts';
import { t } from '../language/translate.ts';
import { newRelease, switchRelease } from '../offline/register.ts';
import { view } from '../state/link.ts';
import { Welcome } from '../views/Welcome.tsx';
import { Header } from './Header.tsx';
import { Navigation, Workspace } from './Workspace.tsx';

/** Whether the view has anything to work on. Saved tables will do for all but the views of files. */
const working = computed(
  () =>
    sources.value.length > 0 ||
    view.value === 'saved' ||
    (savedTables.value.length > 0 && view.value !== 'dashboard' && view.value !== 'sources'),
);

const state = computed(() => {
  if (cancelled.value) return 'idle';
  if (opening.value || (working.value && busy.value)) return 'running';
  if (failures.value > 0) return 'error';
  return working.value ? 'done' : 'idle';
});

function stop() {
  cancel();
  abandonIntake();
}

function Status() {
  const untouched = !working.value && !opening.value;
  // With nothing to lose, a new release is taken at once.
  useLayoutEffect(() => {
    if (newRelease.value && untouched) switchRelease();
  }, [newRelease.value]);
  return (
    <aside class="status" aria-label={t('Progress')}>
      {state.value === 'running' && dialogs.value.length === 0 && (
        <div class="toast patient">
          <Progress onCancel={stop} />
        </div>
      )}
      {cancelled.value && working.value && (
        <div class="toast" role="status">
          {t('Cancelled.')}
          <Button onClick={() => retries.value++}>{t('Run again')}</Button>
        </div>
      )}
      {newRelease.value && !untouched && (
        <div class="toast" role="status">
          {t('A new version is ready. Reloading closes your files.')}
          <Button onClick={switchRelease}>{t('Reload')}</Button>
        </div>
      )}
    </aside>
  );
}

function Content() {
  const [fault, recover] = useErrorBoundary();
  useLayoutEffect(() => (fault ? recover() : undefined), [view.value, sources.value]);
  if (fault) return <Failure error={fault} />;
  return (
    <>
      {intakeFailure.value && <Failure error={intakeFailure.value} />}
      {working.value ? <Workspace /> : <Welcome />}
    </>
  );
}

export function App() {
  return (
    <div class={working.value ? 'app working' : 'app'}>
      <Header working={working.value} />
      {working.value && <Navigation />}
      <main data-state={state}>
        <Content />
      </main>
      <Status />
      <Choosers />
      {dialogs.value}
    </div>
  );
}
