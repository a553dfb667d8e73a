import { DropreduceError } from './error.js';
import type { Analyzer, OpenOptions } from './types.js';

export { DropreduceError, type ErrorCode, type Span } from './error.js';
export type * from './recipe-types.js';
export type * from './types.js';

export async function open(_options: OpenOptions = {}): Promise<Analyzer> {
  throw new DropreduceError('startup', 'The engine is not built yet.');
}
