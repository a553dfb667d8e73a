import { clock, DAY, dates } from './calendar.js';
import { secondOfDay, seeded } from './random.js';

const REPORT_SECONDS = 300;
const FILE_SECONDS = 900;

// Invented names, so that no figure can be taken for a real broadcaster's.
const STATIONS = '星河 东岭 南风 江海 云台 长川 晨光 金湾 青禾 远山 天桥 望湖'.split(' ');
const GENRES = '综合 新闻 影视 综艺 体育 少儿 财经 纪录 生活 科教'.split(' ');
const THEMES =
  `都市 山河 家园 青春 百姓 天下 时光 乡村 海洋 星空 美食 健康 古城 少年 春秋 草原 江南 边关 校园 市井
  四季 丝路 长街 渔港 雪原 梨园 茶乡 球场 今日 午间`.split(/\s+/);
const FORMS =
  `故事 传奇 观察 剧场 之旅 大讲堂 面对面 进行时 风云录 新发现 好声音 一家亲 全记录 直通车 会客厅 周刊
  在线 往事 笔记 大擂台`.split(/\s+/);

/** For each minute, what the channel shows, already written as attributes. */
function schedule(random, channel, days) {
  const name = `${STATIONS[channel % STATIONS.length]}${GENRES[Math.floor(channel / STATIONS.length)]}频道`;
  const titles = Array.from({ length: 40 }, () => random.pick(THEMES) + random.pick(FORMS));
  const minutes = [];
  while (minutes.length < (days + 1) * 1440) {
    const episode = random.chance(0.75) ? `(${random.between(1, 60)})` : '';
    const title = encodeURIComponent(random.pick(titles) + episode);
    const attributes = `n="${101 + channel}" t="${1 + (channel % 11)}" pi="${random.between(400, 999)}" p="${title}" sn="${name}"`;
    minutes.push(...Array(5 * random.between(2, 15)).fill(attributes));
  }
  return minutes;
}

const event = (start, end, attributes) => `<A e="${clock(end)}" s="${clock(start)}" ${attributes} />`;

/** One sitting of a box, as `[time, elements]` every five minutes. */
function* sitting(random, schedules, favourite, start) {
  const tune = () => (random.chance(0.3) ? favourite : random.zipf(schedules.length));
  const showing = (channel, time) => schedules[channel][Math.floor(time / 60)];
  // Some boxes repeat one start time with ever later ends.
  const repeats = random.chance(0.02);
  const reports = random.between(2, 23);
  let channel = tune();
  for (let report = 1; report <= reports; report++) {
    const end = start + report * REPORT_SECONDS;
    let time = repeats ? start : end - REPORT_SECONDS;
    let elements = '';
    for (let hops = !repeats && random.chance(0.3) ? random.between(1, 6) : 0; hops > 0; hops--) {
      const next = time + random.between(1, 45);
      const blank = random.chance(0.04);
      elements += event(time, next, blank ? 'n="-1" t="-1" pi="-1" p="" sn=""' : showing(channel, time));
      channel = random.chance(0.5) ? (channel + 1) % schedules.length : tune();
      time = next + random.below(2);
    }
    elements += event(time, end, showing(channel, time));
    if (report === reports) elements += `<I s="${clock(end)}"><URI><![CDATA[ui://standby.htm]]></URI></I>`;
    yield [end, elements];
  }
}

/** Set-top-box logs: a folder a day, and a file for each quarter of an hour. About 11 KB a box a day. */
export function* tvLogs({ boxes = 9000, days = 7, seed = 1 } = {}) {
  const random = seeded(seed);
  const channels = STATIONS.length * GENRES.length;
  const schedules = Array.from({ length: channels }, (_, channel) => schedule(random, channel, days));
  const favourites = Array.from({ length: boxes }, () => random.zipf(channels));
  const offSince = Array(boxes).fill(0);
  const files = Array.from({ length: ((days + 2) * DAY) / FILE_SECONDS }, () => []);

  for (const [day, date] of dates('2012-09-17', days).entries()) {
    for (let box = 0; box < boxes; box++) {
      const starts = Array.from({ length: random.between(1, 4) }, () => secondOfDay(random.next()));
      for (const second of starts.sort((a, b) => a - b)) {
        const start = day * DAY + second;
        if (start < offSince[box]) continue;
        for (const [time, elements] of sitting(random, schedules, favourites[box], start)) {
          files[Math.floor(time / FILE_SECONDS)].push({ time, box, elements });
          offSince[box] = time;
        }
      }
    }
    for (let second = 0; second < DAY; second += FILE_SECONDS) {
      const records = files[(day * DAY + second) / FILE_SECONDS].splice(0).sort((a, b) => a.time - b.time);
      const record = ({ box, elements }) =>
        `<GHApp><WIC cardNum="${100_000_001 + box * 7}" stbNum="010512${10_000_000_001 + box * 13}" date="${date}" pageWidgetVersion="1.0">${elements}</WIC></GHApp>\n`;
      const stamp = (date + clock(second)).replaceAll(/\D/g, '');
      if (records.length)
        yield { path: `tv/${date}/ars10767@${stamp}.txt`, text: records.map(record).join('') };
    }
  }
}
