// Reads a blob as fast as browsers allow.
//
// A default reader allocates every piece afresh, which on two cores costs as much as parsing it. A BYOB
// reader fills one buffer again and again, but in Chromium it now and then waits for good. So a read that
// takes long is made again on a new stream, with twice the patience in case the disk is only slow.

const BUFFER_BYTES = 1 << 20;
const PATIENCE_MS = 100;

const spareBuffers: ArrayBuffer[] = [];

/** A stream that has failed also fails to be cancelled. */
const cancel = (reader: ReadableStreamGenericReader) => void reader.cancel().catch(() => {});

function unlessStalled<T>(read: Promise<T>, patience: number) {
  return new Promise<T | undefined>((resolve, reject) => {
    const timer = setTimeout(resolve, patience);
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
  for (let patience = PATIENCE_MS; position < blob.size; patience *= 2) {
    const quick = byobReader(position ? blob.slice(position) : blob);
    if (!quick) return yield* freshPieces(blob);
    let buffer = spareBuffers.pop() ?? new ArrayBuffer(BUFFER_BYTES);
    try {
      while (position < blob.size) {
        // Each piece wakes a thread, so few large ones are cheaper than the 64 KB that come by default.
        const min = Math.min(BUFFER_BYTES, blob.size - position);
        const read = await unlessStalled(quick.read(new Uint8Array(buffer), { min }), patience);
        if (!read) break;
        if (!read.value?.length) return;
        buffer = read.value.buffer;
        position += read.value.length;
        yield read.value;
      }
    } finally {
      // A read that never ends keeps the buffer.
      if (buffer.byteLength) spareBuffers.push(buffer);
      cancel(quick);
    }
  }
}

async function* freshPieces(blob: Blob): AsyncGenerator<Uint8Array, undefined> {
  const steady = blob.stream().getReader();
  try {
    for (let read = await steady.read(); !read.done; read = await steady.read()) yield read.value;
  } finally {
    cancel(steady);
  }
}
