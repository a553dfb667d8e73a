// A week of generated logs on disk, and its daily top ten worked out the plain way.

import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tvLogs } from '../../web/samples/index.js';

const DAY = 86_400;

function* views(text) {
  for (const [, box, date, body] of text.matchAll(/stbNum="(\d+)" date="(.*?)"(.*)/g)) {
    const time = (clock) => Date.parse(`${date}T${clock}Z`) / 1000;
    const found = [...body.matchAll(/e="(.*?)" s="(.*?)".*? p="(.*?)" sn="(.*?)"/g)];
    for (const [, e, s, programme, channel] of found) {
      const seconds = (time(e) - time(s) + DAY) % DAY;
      const end = time(e) - (time(e) - time(found.at(-1)[1]) > DAY / 2 ? DAY : 0);
      if (seconds >= 2 && channel)
        yield { box, date, programme: decodeURIComponent(programme), start: end - seconds, end };
    }
  }
}

function topTen(text) {
  const watchedUntil = new Map();
  const days = {};
  for (const { box, date, programme, start, end } of [...views(text)].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    const seconds = end - Math.max(start, watchedUntil.get(box) ?? 0);
    if (seconds <= 0) continue;
    watchedUntil.set(box, end);
    days[date] ??= {};
    days[date][programme] ??= { programme, seconds: 0, boxes: new Set() };
    days[date][programme].seconds += seconds;
    days[date][programme].boxes.add(box);
  }
  const average = ({ seconds, boxes }) => Math.floor(seconds / boxes.size);
  const clock = (seconds) => new Date(seconds * 1000).toISOString().slice(12, 19);
  return Object.keys(days)
    .sort()
    .flatMap((date) =>
      Object.values(days[date])
        .sort(
          (a, b) => average(b) - average(a) || b.seconds - a.seconds || (a.programme < b.programme ? -1 : 1),
        )
        .slice(0, 10)
        .map((row) => [row.programme, clock(average(row))]),
    );
}

export async function writeWeek(boxes) {
  const root = await mkdtemp(join(tmpdir(), 'dropreduce-'));
  onTestFinished(() => rm(root, { recursive: true }));
  const pieces = [...tvLogs({ boxes })];
  // In one folder, there are more than a browser lists at a time.
  const paths = pieces.map(({ path }, index) =>
    join(root, index < 150 ? path.replace(/\/.*\//, '/early/') : path),
  );
  for (const [index, path] of paths.entries()) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, pieces[index].text);
  }
  return { folder: join(root, 'tv'), paths, top: topTen(pieces.map(({ text }) => text).join('')) };
}
