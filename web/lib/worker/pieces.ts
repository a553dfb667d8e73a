// Reads a blob as fast as browsers allow.
//
// A default reader allocates every piece afresh, which on two cores costs as much as parsing it. A BYOB
// reader fills one buffer again and again, but in Chromium it now and then waits for good. So a read that
// takes long hands the rest of the blob to a default reader, which on a slow disk loses nothing.

const BUFFER_BYTES = 1 << 20;
const PATIENCE_MS = 50;

const spareBuffers: ArrayBuffer[] = [];

/** A stream that has failed also fails to be cancelled. */
const cancel = (reader: ReadableStreamGenericReader) => void reader.cancel().catch(() => {});

function unlessStalled<T>(read: Promise<T>) {
  return new Promise<T | undefined>((resolve, reject) => {
    const timer = setTimeout(resolve, PATIENCE_MS);
    read.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function byobReader(blob: Blob) {
  try {
    return blob.stream().getReader({ mode: 'byob' });
  } catch {
    // Safari's blobs are not byte streams.
    return undefined;
  }
}

/** Each piece is valid until the next is asked for. */
export async function* piecesOf(blob: Blob): AsyncGenerator<Uint8Array, undefined> {
  let position = 0;
  const quick = byobReader(blob);
  if (quick) {
    let buffer = spareBuffers.pop() ?? new ArrayBuffer(BUFFER_BYTES);
    try {
      while (position < blob.size) {
        const piece = (await unlessStalled(quick.read(new Uint8Array(buffer))))?.value;
        if (!piece?.length) break;
        buffer = piece.buffer;
        position += piece.length;
        yield piece;
      }
    } finally {
      // A read that never ends keeps the buffer.
      if (buffer.byteLength) spareBuffers.push(buffer);
      cancel(quick);
    }
  }
  if (position === blob.size) return;
  const steady = blob.slice(position).stream().getReader();
  try {
    for (let read = await steady.read(); !read.done; read = await steady.read()) yield read.value;
  } finally {
    cancel(steady);
  }
}
