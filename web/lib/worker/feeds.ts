// The coordinator's side of crate/src/wasm/feed.rs and source.rs: it holds the blobs and streams them in.

import { endFeed, pushFeed } from '#engine';
import { DropreduceError } from '../error.js';
import type { HostFile } from '../protocol.js';
import { type DiskFile, listFiles } from './disk.js';
import { isAlone } from './host.js';
import { piecesOf } from './pieces.js';

export type FeedEvent =
  | { type: 'open'; feed: number; source: number; slices: { entry: number; start: number; end: number }[] }
  | { type: 'resume' | 'close'; feed: number }
  | { type: 'forget'; source: number };

interface Feed {
  blob: Blob;
  position: number;
  pieces?: ReturnType<typeof piecesOf>;
}

const sources = new Map<number, (Blob | undefined)[]>();
const feeds = new Map<number, Feed>();
let lastSource = 0;

/** Keeps the blobs until the engine forgets them, and describes the files to it. */
export function register(given: HostFile[]) {
  const files = given.flatMap((file): (DiskFile | { path: string; size: number; blob: Blob })[] => {
    if ('blob' in file) return [{ ...file, size: file.blob.size }];
    try {
      return listFiles(file.disk);
    } catch (error) {
      if (error instanceof DropreduceError) throw error;
      throw new DropreduceError('input', `${file.disk} cannot be opened: ${(error as Error).message}.`);
    }
  });
  sources.set(
    ++lastSource,
    files.map((file) => ('blob' in file ? file.blob : undefined)),
  );
  return { id: lastSource, files };
}

export function handleFeedEvent(event: FeedEvent) {
  if (event.type === 'forget') {
    sources.delete(event.source);
  } else if (event.type === 'open') {
    const blobs = sources.get(event.source) ?? [];
    const parts = event.slices.map(({ entry, start, end }) => {
      const blob = blobs[entry] ?? new Blob();
      return end - start === blob.size ? blob : blob.slice(start, end);
    });
    feeds.set(event.feed, { blob: (parts.length === 1 && parts[0]) || new Blob(parts), position: 0 });
    if (!isAlone()) pump(event.feed);
  } else if (event.type === 'resume') {
    pump(event.feed);
  } else {
    feeds.get(event.feed)?.pieces?.return(undefined);
    feeds.delete(event.feed);
  }
}

/** Pushes until the feed is full or the blob ends. */
async function pump(id: number) {
  const feed = feeds.get(id);
  if (!feed) return;
  feed.pieces ??= piecesOf(feed.blob);
  for (;;) {
    const { value: piece } = await feed.pieces.next().catch((error) => ({ value: String(error) }));
    if (typeof piece !== 'object') return endFeed(id, piece);
    if (!pushFeed(id, piece)) return;
  }
}

export function nextSlice(id: number, length: number): Blob {
  const feed = feeds.get(id);
  if (!feed) return new Blob();
  feed.position += length;
  return feed.blob.slice(feed.position - length, feed.position);
}
