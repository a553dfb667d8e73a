import { useLayoutEffect } from 'preact/hooks';
import { Button } from '../controls/Button.tsx';
import { dialogs } from '../controls/Dialog.tsx';
import { Progress } from '../controls/Progress.tsx';
import { retries } from '../engine/answer.ts';
import { cancel, cancelled } from '../engine/jobs.ts';
import { justSaved } from '../engine/saved.ts';
import { abandonIntake, opening } from '../intake/intake.ts';
import { t } from '../language/translate.ts';
import { newRelease, switchRelease } from '../offline/register.ts';
import { openView } from '../state/link.ts';
import { state, working } from './state.ts';

const SAVED_NOTICE_MS = 6000;

function Saved({ name }: { name: string }) {
  const dismiss = () => {
    justSaved.value = undefined;
  };
  useLayoutEffect(() => {
    const timer = setTimeout(dismiss, SAVED_NOTICE_MS);
    return () => clearTimeout(timer);
  }, [name]);
  function show() {
    dismiss();
    openView('saved', { saved: name });
  }
  return (
    <div class="toast" role="status">
      {t('Saved as {name}.', { name })}
      <Button onClick={show}>{t('Show')}</Button>
    </div>
  );
}

function stop() {
  cancel();
  abandonIntake();
}

export function Status() {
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
      {justSaved.value && <Saved name={justSaved.value} />}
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
