import { accessLog, sales, toFiles, tvLogs, urlLog, words } from '../../samples/index.js';

const SAMPLES = {
  tv: () => tvLogs({ boxes: 500 }),
  access: () => accessLog({ lines: 80_000, located: true }),
  urls: () => urlLog({ lines: 100_000 }),
  table: () => sales({ rows: 200_000 }),
  text: () => words({ count: 500_000, vocabulary: 10_000 }),
};

export type SampleName = keyof typeof SAMPLES;

addEventListener('message', ({ data }: MessageEvent<SampleName>) => postMessage(toFiles(SAMPLES[data]())));
