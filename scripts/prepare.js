// npm runs this before it packs the package and when it installs it from git, which both need dist/lib. It
// also runs it after `npm install` in a checkout, where a build of several minutes would be unwelcome.

import { resolve } from 'node:path';
import { root, run } from './programs.js';

const isInstall = ['install', 'ci'].includes(process.env.npm_command);
// npm's git fetcher sets this while it prepares a clone.
const isGitDependency = Boolean(process.env._PACOTE_NO_PREPARE_);
if (!isInstall || isGitDependency) run(process.execPath, [resolve(root, 'scripts/build.js'), '--lib']);
