// The coordinator's side of crate/src/wasm/feed.rs and source.rs: it holds the blobs and streams them in.

import { endFeed, pushFeed } from '#engine';
import { DropreduceError } from '../error.js';
import type { HostFile } from '../protocol.js';
import { type DiskFile, listFiles } from './disk.js';
import { isAlone } from './host.js';

export type FeedEvent =
  | { type: 'open'; feed: number; source: number; slices: { entry: number; start: number; end: number }[] }
  | { type: 'resume' | 'close'; feed: number }
  | { type: 'forget'; source: number };

interface Feed {
  blob: Blob;
  position: number;
  reader?: ReadableStreamDefaultReader<Uint8Array>;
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
    // A stream that has failed also fails to be cancelled.
    feeds
      .get(event.feed)
      ?.reader?.cancel()
      .catch(() => {});
    feeds.delete(event.feed);
  }
}

/** Pushes until the feed is full or the blob ends. BYOB readers would save a copy, but hang in Chromium. */
async function pump(id: number) {
  const feed = feeds.get(id);
  if (!feed) return;
  feed.reader ??= feed.blob.stream().getReader();
  for (;;) {
    const { value, error } = await feed.reader.read().then(
      ({ value }) => ({ value, error: undefined }),
      (error) => ({ value: undefined, error: String(error) }),
    );
    if (!value) return endFeed(id, error);
    if (!pushFeed(id, value)) return;
  }
}

export function nextSlice(id: number, length: number): Blob {
  const feed = feeds.get(id);
  if (!feed) return new Blob();
  feed.position += length;
  return feed.blob.slice(feed.position - length, feed.position);
}
