// Seeded inputs for the page's samples, the tests and the benchmark. The default sizes are the benchmark's.

export { toFiles } from './pieces.js';
export { customers, orders, sales } from './tables.js';
export { words } from './text.js';
export { tvLogs } from './tv.js';
export { accessLog, urlLog } from './web.js';
