// Small inputs, with answers worked out here and not by the engine.

import { sales } from '../../web/samples/index.js';

const record = (box, start, end, programme) =>
  `<GHApp><WIC cardNum="1" stbNum="${box}" date="2012-09-17"><A e="${end}" s="${start}" n="1" t="1" pi="1" p="${programme}" sn="One" /></WIC></GHApp>\n`;

export const TV =
  record('01', '20:00:00', '20:05:00', 'News') +
  record('02', '20:00:00', '20:01:40', 'News') +
  record('02', '21:00:00', '21:04:10', '%E5%85%89%E9%98%B4');

export const TV_TOP = [
  { date: '2012-09-17', rank: 1, programme: '光阴', viewers: 1, seconds: 250, avg_seconds: 250 },
  { date: '2012-09-17', rank: 2, programme: 'News', viewers: 2, seconds: 400, avg_seconds: 200 },
];

/** A table of sales, and its total of units. */
export function salesTable(rows) {
  const text = Array.from(sales({ rows }), (piece) => piece.text).join('');
  const lines = text.trimEnd().split('\n').slice(1);
  return { text, units: lines.reduce((sum, line) => sum + Number(line.split(',').at(-2)), 0) };
}

/** A query that computes for minutes and reads no file. */
export const ENDLESS = `with n as (select explode(sequence(1, 100000)) as i)
  select count(*) from n a cross join n b where (a.i * b.i) % 7 = 3`;
