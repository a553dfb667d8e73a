import { lines } from './pieces.js';
import { seeded } from './random.js';

const COMMON = `the and that with from they have were there which their would about people could other water
  first after little river before through morning between another mountain thought together children village
  against evening country nothing window garden letter winter journey silence market harbour stranger`;
const SYLLABLES = [...'bdfghklmnprstvw'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
);

/** Lines of words whose frequencies follow Zipf's law; the rare ones are invented. About 6.5 bytes a word. */
export function words({ count = 30_000_000, vocabulary = 100_000, seed = 7 } = {}) {
  const random = seeded(seed);
  const known = new Set(COMMON.split(/\s+/));
  while (known.size < vocabulary) {
    known.add(Array.from({ length: random.between(2, 4) }, () => random.pick(SYLLABLES)).join(''));
  }
  const ranked = [...known];
  const word = () => ranked[random.zipf(ranked.length)];
  return lines('words.txt', Math.ceil(count / 12), () => {
    let line = word();
    for (let more = random.between(5, 17); more > 0; more--) line += ` ${word()}`;
    return line;
  });
}
