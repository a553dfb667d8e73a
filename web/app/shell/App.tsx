import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import { dialogs } from '../controls/Dialog.tsx';
import { Failure } from '../controls/Notice.tsx';
import { sources } from '../engine/tables.ts';
import { Choosers } from '../intake/Choosers.tsx';
import { intakeFailure } from '../intake/intake.ts';
import { view } from '../state/link.ts';
import { Welcome } from '../views/Welcome.tsx';
import { Header } from './Header.tsx';
import { Status } from './Status.tsx';
import { state, working } from './state.ts';
import { Navigation, Workspace } from './Workspace.tsx';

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
