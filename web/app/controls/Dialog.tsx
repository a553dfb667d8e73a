import { signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { IconButton } from './Button.tsx';

/** The dialogs that are open, the topmost last. */
export const dialogs = signal<VNode[]>([]);

export function openDialog(dialog: VNode) {
  dialogs.value = [...dialogs.value, dialog];
}

/** Closing the element, rather than removing it, gives the focus back to the button that opened it. */
export const closeDialog = () => [...document.querySelectorAll('dialog')].at(-1)?.close();

export function Dialog({
  title,
  wide,
  children,
}: {
  title: string;
  wide?: boolean;
  children: ComponentChildren;
}) {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    element.current?.showModal();
    element.current
      ?.querySelector<HTMLElement>('form :is(input, select):not([type=radio]), :checked')
      ?.focus();
  }, []);
  const forget = () => {
    dialogs.value = dialogs.value.slice(0, -1);
  };
  return (
    <dialog ref={element} class={wide ? 'wide' : undefined} aria-labelledby={id} onClose={forget}>
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <IconButton icon="close" label={t('Close')} onClick={closeDialog} />
      </div>
      {children}
    </dialog>
  );
}
