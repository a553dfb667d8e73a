// Importing this installs the npm dependencies, unless they already match the lock file.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm, root } from './programs.js';

const packages = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {});
const installed = packages(join(root, 'node_modules/.package-lock.json'));
const isMet = ([path, { version, optional }]) => !path || optional || installed[path]?.version === version;

if (!Object.entries(packages(join(root, 'package-lock.json'))).every(isMet)) {
  npm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}
