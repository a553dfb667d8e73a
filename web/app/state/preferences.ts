import { computed, effect, signal } from '@preact/signals';

/** A choice that outlasts the page where storage allows it. Unset, the browser's own setting holds. */
function preference(name: string) {
  const key = `dropreduce.${name}`;
  const chosen = signal<string | null>(null);
  try {
    chosen.value = localStorage.getItem(key);
    effect(() => {
      if (chosen.value) localStorage.setItem(key, chosen.value);
    });
  } catch {
    // The choice then lasts for this visit.
  }
  return chosen;
}

export const chosenLanguage = preference('language');
export const language = computed(() => {
  const wanted = chosenLanguage.value ?? navigator.languages.find((tag) => /^(zh|en)\b/.test(tag));
  return wanted?.startsWith('zh') ? 'zh-CN' : 'en';
});

const darkScheme = matchMedia('(prefers-color-scheme: dark)');
const browserIsDark = signal(darkScheme.matches);
darkScheme.addEventListener('change', () => {
  browserIsDark.value = darkScheme.matches;
});

export const chosenTheme = preference('theme');
export const theme = computed(() =>
  (chosenTheme.value ? chosenTheme.value === 'dark' : browserIsDark.value) ? 'dark' : 'light',
);

effect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dataset.theme = theme.value;
});
