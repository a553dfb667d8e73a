// The view, its parameters and the query live in the address's fragment, which no server sees.
// Anyone can write a link, so every reader here checks what it returns.

import { computed, signal } from '@preact/signals';

export type Fields = Record<string, string | undefined>;

const read = (): Fields => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const link = signal(read());
addEventListener('popstate', () => {
  link.value = read();
});

function write(fields: Fields, method: 'pushState' | 'replaceState') {
  const entries = Object.entries(fields).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const fragment = new URLSearchParams(entries).toString();
  history[method](null, '', location.pathname + location.search + (fragment && `#${fragment}`));
  link.value = Object.fromEntries(entries);
}

/** Changes settings in place. An empty value removes one. */
export const adjust = (changes: Fields) => write({ ...link.peek(), ...changes }, 'replaceState');

/** Changes settings as a step that the Back button undoes. */
export const navigate = (changes: Fields) => write({ ...link.peek(), ...changes }, 'pushState');

export const resetLink = () => write({}, 'replaceState');

export const setting = (name: string) => link.value[name] || undefined;

/** The setting if it is one of the choices, else the first of them. */
export function choice<const T extends string>(name: string, choices: readonly [T, ...T[]]): T {
  return choices.find((candidate) => candidate === setting(name)) ?? choices[0];
}

export function wholeNumber(name: string): number | undefined {
  const text = setting(name) ?? '';
  return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined;
}

/** A setting that holds a list, such as the filters or a form's conditions. */
export function list(name: string): Fields[] | undefined {
  try {
    const items: object[] = JSON.parse(setting(name) ?? '');
    return items.map((item) =>
      Object.fromEntries(Object.entries(item).filter(([, value]) => typeof value === 'string')),
    );
  } catch {
    return undefined;
  }
}

export const view = computed(() =>
  choice('view', ['dashboard', 'group', 'filter', 'join', 'clean', 'recipes', 'sql', 'sources', 'saved']),
);
export type View = typeof view.value;

export const openView = (name: View, changes: Fields = {}) =>
  navigate({ view: name === 'dashboard' ? undefined : name, ...changes });
