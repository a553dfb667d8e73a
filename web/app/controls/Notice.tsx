import { signal } from '@preact/signals';
import { DropreduceError, type ErrorCode } from 'dropreduce';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { type Phrase, t, tEngine } from '../language/translate.ts';
import { Icon } from './Icon.tsx';

export function Notice({
  kind,
  children,
}: {
  kind: 'done' | 'warning' | 'error';
  children: ComponentChildren;
}) {
  return (
    <div class={`notice ${kind}`} role={kind === 'error' ? 'alert' : 'status'}>
      <Icon name={kind === 'done' ? 'done' : 'warning'} />
      <div>{children}</div>
    </div>
  );
}

const HEADLINES: Partial<Record<ErrorCode, Phrase>> = {
  usage: 'A setting is not valid',
  input: 'The files could not be read',
  query: 'The query has a mistake',
  value: 'A value does not fit the query',
  output: 'The result could not be written',
  memory: 'There is not enough memory',
  unsupported: 'This browser cannot run the engine',
  startup: 'The engine could not start',
  storage: 'The browser’s storage is full or unavailable',
};

/** How many failures are on show. */
export const failures = signal(0);

export function Failure({ error }: { error: Error }) {
  useLayoutEffect(() => {
    failures.value++;
    return () => failures.value--;
  }, []);
  // Further lines quote the query or the file, and point into it.
  const [message, ...excerpt] = tEngine(error.message).split('\n');
  const headline = error instanceof DropreduceError ? HEADLINES[error.code] : undefined;
  return (
    <Notice kind="error">
      <strong>{t(headline ?? 'Something went wrong')}</strong>
      <p class="verbatim">{message}</p>
      {excerpt.length > 0 && <pre class="verbatim">{excerpt.join('\n')}</pre>}
    </Notice>
  );
}
