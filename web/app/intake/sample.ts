import type { PlacedFile } from 'dropreduce';
import { t } from '../language/translate.ts';
import type { SampleName } from './sample-worker.ts';

export function makeSample(name: SampleName): Promise<PlacedFile[]> {
  const worker = new Worker(new URL('./sample-worker.ts', import.meta.url), { type: 'module' });
  worker.postMessage(name);
  return new Promise<PlacedFile[]>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => reject(new Error(t('The sample could not be made.')));
  }).finally(() => worker.terminate());
}
