// Importing this installs the npm dependencies, if they are missing or older than the lock file.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { npm, root } from './programs.js';

const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  npm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}
