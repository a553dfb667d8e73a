import { type Download, DropreduceError } from 'dropreduce';
import { t } from '../language/translate.ts';
import { spool } from './spool.ts';

declare global {
  /** Only in Chromium. */
  var showSaveFilePicker: ((options: { suggestedName: string }) => Promise<FileSystemFileHandle>) | undefined;
}

const fileName = (name: string, extension: string) =>
  `${name.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 80)}.${extension}`;

export function saveBlob(blob: Blob, name: string, extension: string) {
  const anchor = document.createElement('a');
  // With no type of its own, a browser may guess one and add to the name.
  anchor.href = URL.createObjectURL(blob.slice(0, blob.size, 'application/octet-stream'));
  anchor.download = fileName(name, extension);
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** Asks where to write, if the browser can. Call it soon after a click. */
export function chooseFile(name: string, extension: string) {
  return globalThis.showSaveFilePicker?.({ suggestedName: fileName(name, extension) }).catch((error) => {
    if (error.name === 'AbortError') throw new DropreduceError('aborted', error.message);
    // A frame or a policy forbids it, and an ordinary download will do.
    return undefined;
  });
}

/** Writes to the chosen file, or else hands the browser a download. Gives the size. */
export async function saveStream(download: Download, name: string, chosen?: FileSystemFileHandle) {
  try {
    if (chosen) {
      await download.pipeTo(await chosen.createWritable());
      return (await chosen.getFile()).size;
    }
    const blob = await spool(download);
    saveBlob(blob, name, download.extension);
    return blob.size;
  } catch (error) {
    if ((error as Error).name !== 'QuotaExceededError') throw error;
    throw new DropreduceError(
      'storage',
      t('There is no room for this file. Compress it, or free some disk space.'),
    );
  }
}
