import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** The path of the first of these programs that is on PATH. */
export function find(...names) {
  const suffix = process.platform === 'win32' ? '.exe' : '';
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find(existsSync);
}

/** What a program prints, or undefined if it cannot be run or fails. */
export function ask(program, ...words) {
  const { status, stdout } = spawnSync(program, words, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** Runs a program in the checkout. Its output goes to standard error, which `npm pack` leaves alone. */
export function run(program, words, env = {}) {
  const options = { cwd: root, stdio: ['ignore', 2, 2], env: { ...process.env, ...env } };
  const { status, error } = spawnSync(program, words, options);
  if (status !== 0) stop(`Failed: ${program} ${words.join(' ')}${error ? `\n${error.message}` : ''}`);
}

/** Runs one of an installed npm package's commands. */
export function runTool(name, command, words, env) {
  const folder = join(root, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  run(process.execPath, [join(folder, bin[command] ?? bin), ...words], env);
}

export function stop(message) {
  console.error(message);
  process.exit(1);
}

/** Runs the npm that started this script, where one did: on Windows `npm` is not a program. */
export function npm(words) {
  const script = process.env.npm_execpath;
  if (script?.endsWith('npm-cli.js')) run(process.execPath, [script, ...words]);
  else run('npm', words);
}
