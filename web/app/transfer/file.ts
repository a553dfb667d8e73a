import type { Download } from 'dropreduce';

/** Browsers spill a large blob to disk as it streams in, so its size is not bounded by memory. */
export async function toBlob(download: Download) {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  // A Response hides why its stream failed; the pipe does not.
  const [piped, blob] = await Promise.allSettled([download.pipeTo(writable), new Response(readable).blob()]);
  if (piped.status === 'rejected') throw piped.reason;
  if (blob.status === 'rejected') throw blob.reason;
  return blob.value;
}

export function saveFile(blob: Blob, name: string, extension: string) {
  const anchor = document.createElement('a');
  // With no type of its own, a browser may guess one and add to the name.
  anchor.href = URL.createObjectURL(blob.slice(0, blob.size, 'application/octet-stream'));
  anchor.download = `${name.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 80)}.${extension}`;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
