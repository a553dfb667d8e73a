import { dates } from './calendar.js';
import { lines } from './pieces.js';
import { seeded } from './random.js';

const BRANDS =
  'Alder Birch Cedar Dogwood Elm Fir Ginkgo Hazel Juniper Larch Maple Oak Pine Rowan Spruce Willow';
const CITIES = '上海 北京 深圳 广州 成都 杭州 武汉 西安 南京 重庆 天津 苏州'.split(' ');
const MODELS = ['Sedan', 'Coupe', 'Wagon', 'Van', 'Hatchback', 'Pickup', 'Sedan, long', 'Van, electric'];

const cell = (value) => (String(value).includes(',') ? `"${value}"` : value);

const WRITERS = {
  csv: (sale) => Object.values(sale).map(cell).join(),
  jsonl: JSON.stringify,
  xml: (sale) =>
    `<sale ${Object.entries(sale)
      .map(([name, value]) => `${name}="${value}"`)
      .join(' ')} />`,
};

/** A year of sales as `csv` (about 46 bytes a row, some quoted), `jsonl` or `xml`. */
export function* sales({ rows = 6_000_000, format = 'csv', seed = 4 } = {}) {
  const random = seeded(seed);
  const days = dates('2023-01-01', 365);
  const brands = BRANDS.split(' ');
  const path = `sales.${format}`;
  if (format === 'csv') yield { path, text: 'date,brand,model,city,units,price\n' };
  if (format === 'xml') yield { path, text: '<sales>\n' };
  yield* lines(path, rows, () =>
    WRITERS[format]({
      date: random.pick(days),
      brand: brands[random.zipf(brands.length)],
      model: `${random.pick(MODELS)} ${random.between(1, 9)}`,
      city: CITIES[random.zipf(CITIES.length)],
      units: 1 + random.zipf(40),
      price: random.between(800_000, 6_000_000) / 100,
    }),
  );
  if (format === 'xml') yield { path, text: '</sales>\n' };
}

/** Orders, each with its own `id`, that refer to `customers`. */
export function* orders({ rows = 10_000_000, customers = 100_000, seed = 5 } = {}) {
  const random = seeded(seed);
  const id = (row) => (row * 7_368_787) % 1_000_000_007;
  yield { path: 'orders.csv', text: 'id,customer,amount\n' };
  yield* lines(
    'orders.csv',
    rows,
    (row) => `${id(row)},${random.below(customers)},${random.between(1, 99_999)}`,
  );
}

export function* customers({ rows = 100_000, seed = 6 } = {}) {
  const random = seeded(seed);
  yield { path: 'customers.csv', text: 'customer,name,city\n' };
  yield* lines('customers.csv', rows, (row) => `${row},Customer ${row},${random.pick(CITIES)}`);
}
