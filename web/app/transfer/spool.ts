// A download's bytes wait in the origin's private file system until the browser has copied them out.

const FOLDER = 'dropreduce-downloads';
/** A file up to this size stays in memory. */
const SMALL_BYTES = 16 << 20;

async function folder() {
  return (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER, { create: true });
}

/** No event tells when the browser has copied a file, so it gets a minute, and a second for each 10 MB. */
const expiry = ({ lastModified, size }: File) => lastModified + 60_000 + size / 10_000;

let nextSweep: ReturnType<typeof setTimeout> | undefined;

/** Deletes the files whose time is up, also those of a tab that was closed, and comes back for the rest. */
export async function sweep() {
  const waits: number[] = [];
  try {
    const spool = await folder();
    for await (const [name, handle] of spool) {
      const sweepFile = async () => {
        const wait = expiry(await (handle as FileSystemFileHandle).getFile()) - Date.now();
        if (wait > 0) waits.push(wait);
        else await spool.removeEntry(name);
      };
      // A file that is being written is locked, and its writer sweeps afterwards.
      await sweepFile().catch(() => {});
    }
  } catch {
    // Without a file system, nothing was put there.
  }
  clearTimeout(nextSweep);
  if (waits.length > 0) nextSweep = setTimeout(sweep, Math.min(...waits));
}

async function createFile() {
  const [spool, name] = [await folder(), crypto.randomUUID()];
  const handle = await spool.getFileHandle(name, { create: true });
  const writable = await handle.createWritable();
  const remove = () => writable.abort().finally(() => spool.removeEntry(name));
  return { handle, writable, remove };
}

/** All of a stream, as a blob that takes little memory however large it is. */
export async function spool(stream: ReadableStream<Uint8Array>): Promise<Blob> {
  const pieces: Blob[] = [];
  let size = 0;
  let creating: Promise<Awaited<ReturnType<typeof createFile>> | undefined> | undefined;

  async function write(bytes: Uint8Array) {
    const piece = bytes as Uint8Array<ArrayBuffer>;
    size += piece.length;
    // A private window may have no file system. Blobs, which browsers page out where they can, then have to do.
    if (size > SMALL_BYTES) creating ??= createFile().catch(() => undefined);
    const file = await creating;
    if (!file) return void pieces.push(new Blob([piece]));
    if (pieces.length > 0) await file.writable.write(new Blob(pieces.splice(0)));
    await file.writable.write(piece);
  }

  try {
    await stream.pipeTo(new WritableStream({ write }));
    const file = await creating;
    if (!file) return new Blob(pieces);
    await file.writable.close();
    sweep();
    return await file.handle.getFile();
  } catch (error) {
    await (await creating)?.remove().catch(() => {});
    throw error;
  }
}
