// Runs the tests that need Apache Spark. Arguments go to Python's unittest, such as `-k random`.
// `--record` writes Spark's answers into the .slt files instead.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache } from '../../scripts/cache.js';
import { find, root, run, stop } from '../../scripts/programs.js';

const requirements = join(root, 'tests/spark/requirements.txt');
const version = createHash('sha256').update(readFileSync(requirements)).digest('hex').slice(0, 8);
const environment = join(cache, `pyspark-${version}`);
const python = join(environment, 'bin/python');

if (!process.env.JAVA_HOME && !find('java'))
  stop('Spark needs Java 17 or later. Install it, or set JAVA_HOME.');
if (!existsSync(join(environment, 'ready'))) {
  run(find('python3', 'python') ?? stop('Spark needs Python 3.11 or later.'), ['-m', 'venv', environment]);
  run(python, ['-m', 'pip', 'install', '--quiet', '--requirement', requirements]);
  writeFileSync(join(environment, 'ready'), '');
}

const words = process.argv.slice(2);
const variables = { PYSPARK_PYTHON: python, PYTHONDONTWRITEBYTECODE: '1', PYTHONUTF8: '1' };
if (words[0] === '--record') {
  const folder = 'crate/tests/slt/spark';
  const all = readdirSync(join(root, folder)).filter((name) => name.endsWith('.slt'));
  const files = words.length > 1 ? words.slice(1) : all.map((name) => join(folder, name));
  run(python, ['tests/spark/slt.py', ...files], variables);
} else {
  run('cargo', ['build', '--quiet']);
  run(
    python,
    ['-m', 'unittest', 'discover', '--verbose', '--start-directory', 'tests/spark', ...words],
    variables,
  );
}
