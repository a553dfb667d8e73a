import type { PlacedFile } from 'dropreduce';

async function walk(entry: FileSystemEntry): Promise<PlacedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  // Each call gives at most 100 entries, and an empty list at the end.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (more.length === 0) return (await Promise.all(children.map(walk))).flat();
    children.push(...more);
  }
}

export const placed = (file: File): PlacedFile => ({ path: file.webkitRelativePath || file.name, file });

/** Every file of a drop, folders included. Call it within the event: the items do not outlive that. */
export async function droppedFiles(transfer: DataTransfer): Promise<PlacedFile[]> {
  const found = Array.from(transfer.items, (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return walk(entry);
    const file = item.getAsFile();
    return file ? [placed(file)] : [];
  });
  return (await Promise.all(found)).flat();
}
