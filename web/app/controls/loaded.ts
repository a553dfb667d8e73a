import { useLayoutEffect, useState } from 'preact/hooks';
import { isAbort, whileBusy } from '../engine/jobs.ts';

/** Something that takes a while to get, such as a module that loads on demand. It loads again if `key` changes. */
export function useLoaded<T>(load: () => Promise<T>, key = '') {
  const [state, setState] = useState<{ value?: T; error?: Error }>({});
  useLayoutEffect(() => {
    let wanted = true;
    whileBusy(load()).then(
      (value) => wanted && setState({ value }),
      (error) => wanted && !isAbort(error) && setState({ error }),
    );
    return () => {
      wanted = false;
    };
  }, [key]);
  return state;
}
