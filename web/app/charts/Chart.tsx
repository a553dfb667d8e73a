import { useLayoutEffect, useRef } from 'preact/hooks';
import { useLoaded } from '../controls/loaded.ts';
import { Failure } from '../controls/Notice.tsx';
import { whileBusy } from '../engine/jobs.ts';
import { language, theme } from '../state/preferences.ts';
import type { ChartEvents, Drawing } from './drawing.ts';
import type { mount } from './echarts.ts';

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** Redraws only for a new `drawing`, so a zoom survives other renders. */
export function Chart({ label, drawing, ...events }: { label: string; drawing: Drawing } & ChartEvents) {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<ReturnType<typeof mount> | undefined>(undefined);
  const { value: library, error } = useLoaded(() => import('./echarts.ts'));

  useLayoutEffect(() => {
    let wanted = true;
    // Each step is a task of its own, so that they do not add up to a pause.
    async function draw() {
      await nextTask();
      if (!wanted || !library || !element.current) return;
      chart.current ??= library.mount(element.current);
      await nextTask();
      if (wanted) chart.current.draw(drawing, events);
    }
    whileBusy(draw());
    return () => {
      wanted = false;
    };
  }, [library, drawing, theme.value, language.value]);
  useLayoutEffect(() => () => chart.current?.dispose(), []);

  return error ? (
    <Failure error={error} />
  ) : (
    <div ref={element} class="chart" role="img" aria-label={label} />
  );
}
