import './build.js';
import { run, runTool } from './programs.js';
import { nativeRust } from './toolchain.js';

await import('./lint.js');
run('cargo', ['test', '--locked'], nativeRust());
runTool('vitest', 'vitest', ['run']);
