import { clock, DAY, dates } from './calendar.js';
import { lines } from './pieces.js';
import { secondOfDay, seeded } from './random.js';

const DAYS = dates('2024-03-11', 7);
const SECTIONS = ['products', 'category', 'blog', 'static/img', 'api/v1/items', 'help'];
const STATUSES = [...Array(40).fill(200), 206, 301, 302, 304, 304, 304, 403, 404, 404, 500];
const REFERERS = [
  '-',
  'https://shop.example/',
  'https://search.example/?q=shop',
  'https://news.example/today',
];
const AGENTS = [
  (v) =>
    `Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${v}.0.0.0 Safari/537.36`,
  (v) =>
    `Mozilla/5.0 (iPhone; CPU iPhone OS 17_${v % 7} like Mac OS X) AppleWebKit/605.1.15 Version/17.0 Safari/604.1`,
  (v) =>
    `Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${v}.0.0.0 Mobile Safari/537.36`,
  (v) => `Mozilla/5.0 (Macintosh; Intel Mac OS X 14.4; rv:${v}.0) Gecko/20100101 Firefox/${v}.0`,
  (v) => `Mozilla/5.0 (X11; Linux x86_64; rv:${v}.0) Gecko/20100101 Firefox/${v}.0`,
  () => 'Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)',
  (v) => `curl/8.${v % 9}.0`,
];
const PLACES = [
  '广东 23.13 113.27',
  '北京 39.90 116.41',
  '江苏 32.06 118.80',
  '浙江 30.27 120.15',
  '四川 30.57 104.07',
  '山东 36.65 117.12',
  '湖北 30.59 114.31',
  '山西 37.87 112.55',
  '辽宁 41.81 123.43',
  '云南 25.04 102.71',
];
const SITES = ['search', 'news', 'video', 'mail', 'shop', 'maps', 'music', 'forum', 'games', 'weather'];

/** Spreads lines over the week in time order. */
function moment(row, count) {
  const position = (row / count) * DAYS.length;
  return { day: Math.floor(position), second: secondOfDay(position % 1) };
}

/** A web server's log, combined or in the located form. About 220 bytes a line. */
export function accessLog({ lines: count = 1_600_000, located = false, seed = 2 } = {}) {
  const random = seeded(seed);
  const visitors = Array.from({ length: Math.ceil(count / 16) }, () => ({
    ip: `10.${random.below(256)}.${random.below(256)}.${random.between(1, 254)}`,
    agent: AGENTS[random.zipf(AGENTS.length)](random.between(100, 124)),
    place: `${PLACES[random.zipf(PLACES.length)]} ${random.between(16, 40) + random.below(30)}`,
  }));
  const page = (id) => (id ? `/${SECTIONS[id % SECTIONS.length]}/${id}` : '/');
  return lines('access.log', count, (row) => {
    const { day, second } = moment(row, count);
    const { ip, agent, place } = visitors[Math.floor(random.next() ** 2 * visitors.length)];
    const request = `${random.chance(0.08) ? 'POST' : 'GET'} ${page(random.zipf(20_000))} HTTP/1.1`;
    const outcome = `"${request}" ${random.pick(STATUSES)} ${200 + random.zipf(400_000)}`;
    const referer = random.chance(0.7)
      ? `https://shop.example${page(random.zipf(2000))}`
      : random.pick(REFERERS);
    return located
      ? `${ip} - - ${DAYS[day]} ${clock(second)} ${outcome} ${referer} ${agent} ${place}`
      : `${ip} - - [${DAYS[day].slice(8)}/Mar/2024:${clock(second)} +0800] ${outcome} "${referer}" "${agent}"`;
  });
}

/** Subscribers' visits as `account|numeric IP|Unix seconds|URL`. About 80 bytes a line. */
export function urlLog({ lines: count = 2_000_000, seed = 3 } = {}) {
  const random = seeded(seed);
  const first = Date.parse(`${DAYS[0]}T00:00+08:00`) / 1000;
  return lines('urls.txt', count, (row) => {
    const { day, second } = moment(row, count);
    const account = Math.floor(random.next() ** 2 * Math.ceil(count / 40));
    const site = random.zipf(2000);
    const host = `${SITES[site % SITES.length]}${Math.floor(site / SITES.length) || ''}.example`;
    const query = random.chance(0.6) ? `?id=${random.below(1e6)}&from=${random.pick(SITES)}` : '';
    const url = `${random.chance(0.9) ? 'http://' : ''}${host}/page/${random.zipf(5000)}${query}`;
    return `user${100_000 + account}|${0x0a000001 + account * 3}|${first + day * DAY + second}|${url}`;
  });
}
