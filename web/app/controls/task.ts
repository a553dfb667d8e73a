import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isAbort } from '../engine/jobs.ts';

/** Work that a click starts. Leaving the component, or starting again, cancels it. */
export function useTask() {
  const [state, setState] = useState<{ running?: boolean; error?: Error }>({});
  const controller = useRef<AbortController | undefined>(undefined);
  useLayoutEffect(() => () => controller.current?.abort(), []);

  async function start(work: (controller: AbortController) => Promise<unknown>) {
    controller.current?.abort();
    const mine = new AbortController();
    controller.current = mine;
    setState({ running: true });
    const outcome = await work(mine).then(
      () => ({}),
      (error) => (isAbort(error) ? {} : { error }),
    );
    if (controller.current === mine) setState(outcome);
  }
  return { ...state, start };
}
