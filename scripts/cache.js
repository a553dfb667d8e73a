import { homedir } from 'node:os';
import { join } from 'node:path';

/** Tools and generated inputs live outside the checkout, so that a fresh clone reuses them. */
export const cache = process.env.DROPREDUCE_CACHE ?? join(homedir(), '.cache', 'dropreduce');
