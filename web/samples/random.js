/** Seeded draws (mulberry32), so that an input is the same on every machine. */
export function seeded(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (bound) => Math.floor(next() * bound);
  return {
    next,
    below,
    between: (low, high) => low + below(high - low + 1),
    chance: (probability) => next() < probability,
    pick: (items) => items[below(items.length)],
    /** A rank below `bound`, each about as likely as 1 / (rank + 1.5). */
    zipf: (bound) => Math.floor((bound + 1) ** next()) - 1,
  };
}

const HOURLY_ACTIVITY = [3, 2, 1, 1, 1, 2, 4, 6, 6, 6, 7, 9, 11, 8, 6, 6, 7, 10, 16, 21, 22, 17, 10, 5];
const HOURS = HOURLY_ACTIVITY.flatMap((weight, hour) => Array(weight).fill(hour));

/** The second of the day by which this fraction of a day's activity has happened. Evenings are busiest. */
export function secondOfDay(fraction) {
  const hour = HOURS[Math.floor(fraction * HOURS.length)];
  const within = (fraction * HOURS.length - HOURS.indexOf(hour)) / HOURLY_ACTIVITY[hour];
  return Math.floor((hour + within) * 3600);
}
