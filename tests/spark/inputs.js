// Writes small inputs of every kind into a folder: `node inputs.js FOLDER`.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { accessLog, sales, tvLogs, urlLog, words } from '../../web/samples/index.js';

const inputs = {
  tv: tvLogs({ boxes: 12, days: 2 }),
  access: accessLog({ lines: 3000 }),
  located: accessLog({ lines: 1000, located: true }),
  urls: urlLog({ lines: 2000 }),
  sales: sales({ rows: 9000 }),
  words: words({ count: 20_000, vocabulary: 500 }),
};

for (const [name, pieces] of Object.entries(inputs)) {
  for (const { path, text } of pieces) {
    // The TV logs come as hundreds of tiny files. One for each day is enough.
    const file = join(process.argv[2], name, name === 'tv' ? `${dirname(path)}.txt` : path);
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, text);
  }
}
