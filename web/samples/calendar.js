export const DAY = 86_400;

const PAIRS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'));

/** `23:51:45`, for seconds since any midnight. */
export function clock(seconds) {
  return `${PAIRS[Math.floor(seconds / 3600) % 24]}:${PAIRS[Math.floor(seconds / 60) % 60]}:${PAIRS[seconds % 60]}`;
}

/** `count` dates in a row, as `2012-09-17`. */
export function dates(first, count) {
  const date = (_, day) => new Date(Date.parse(first) + day * DAY * 1000).toISOString().slice(0, 10);
  return Array.from({ length: count }, date);
}
