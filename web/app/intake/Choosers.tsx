import { createRef, type TargetedEvent } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Icon } from '../controls/Icon.tsx';
import { t } from '../language/translate.ts';
import { droppedFiles, placed } from './dropped.ts';
import { dropAdds, takeFiles } from './intake.ts';

const inputs = { files: createRef<HTMLInputElement>(), folder: createRef<HTMLInputElement>() };
let adding: boolean | undefined;

export function choose(what: keyof typeof inputs, purpose: 'open' | 'add' = 'open') {
  adding = purpose === 'add';
  inputs[what].current?.click();
}

function chosen({ currentTarget }: TargetedEvent<HTMLInputElement>) {
  const files = Array.from(currentTarget.files ?? [], placed);
  // Lets the same files be chosen again.
  currentTarget.value = '';
  if (files.length > 0) takeFiles(files, adding ?? dropAdds());
  adding = undefined;
}

function useDragging() {
  const [dragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files');
    let depth = 0;
    const descend = (step: number) => (event: DragEvent) => {
      if (hasFiles(event)) depth = Math.max(0, depth + step);
      setDragging(depth > 0);
    };
    addEventListener('dragenter', descend(1));
    addEventListener('dragleave', descend(-1));
    addEventListener('dragover', (event) => hasFiles(event) && event.preventDefault());
    // Captured, or the editor would paste a dropped file's text.
    const drop = (event: DragEvent) => {
      if (!event.dataTransfer || !hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      descend(-depth)(event);
      takeFiles(droppedFiles(event.dataTransfer), dropAdds());
    };
    addEventListener('drop', drop, { capture: true });
  }, []);
  return dragging;
}

/** Takes files from anywhere on the page, for as long as the page lives. */
export function Choosers() {
  const dragging = useDragging();
  return (
    <>
      <input ref={inputs.files} type="file" multiple hidden data-testid="files" onChange={chosen} />
      <input
        ref={inputs.folder}
        type="file"
        hidden
        data-testid="folder"
        onChange={chosen}
        {...{ webkitdirectory: true }}
      />
      {dragging && (
        <div class="drop-cover">
          <Icon name="drop" />
          {t(dropAdds() ? 'Drop to add a table' : 'Drop to analyse')}
        </div>
      )}
    </>
  );
}
