import { SENTENCES } from './engine-chinese.ts';

function toPattern(english: string) {
  const escaped = english.replace(/[.?()|]/g, '\\$&');
  // A file's name may have brackets of its own, before those that hold the reason.
  return new RegExp(`^${escaped.replace('… \\(', '(.*) \\(').replaceAll('…', '(.*?)')}$`);
}

/** The longest first, since a short one may fit a part of it. */
const PATTERNS = Object.entries(SENTENCES)
  .sort(([a], [b]) => b.length - a.length)
  .map(([english, chinese]) => ({ pattern: toPattern(english), chinese }));

function translateSentence(sentence: string): string {
  const bare = sentence.replace(/\.$/, '');
  // One that starts with its own words wins over one that fits only what it quotes.
  const fitting = PATTERNS.filter(({ pattern }) => pattern.test(bare));
  const best = fitting.find(({ pattern }) => !pattern.source.startsWith('^(')) ?? fitting[0];
  if (!best) return sentence;
  const texts = bare.match(best.pattern) ?? [];
  const translation = best.chinese.replace(/([$%])(\d)/g, (_, mark, number) => {
    const text = texts[number] ?? '';
    return mark === '%' ? translateSentence(text) : text;
  });
  if (!/\p{Script=Han}/u.test(translation)) return sentence;
  return bare === sentence ? translation : `${translation}。`;
}

/** A sentence that has no translation stays as it is. */
export function toChinese(message: string) {
  const translateLine = (line: string) =>
    line
      .split(/(?<=[.?]) (?=[A-Z]|try_)/)
      .map(translateSentence)
      .join(' ')
      .replace(/([。？]) /g, '$1');
  return message.split('\n').map(translateLine).join('\n');
}
