// Builds the page and serves it on PORT, or 8080, or any free port.

import './build.js';
import { join } from 'node:path';
import { root } from './programs.js';

const { serve } = await import('./serve.js');
const site = join(root, 'dist/site');
const { url } = await serve(site, { isolated: true, port: Number(process.env.PORT ?? 8080) }).catch(
  (error) => {
    if (error.code !== 'EADDRINUSE' || process.env.PORT) throw error;
    return serve(site, { isolated: true });
  },
);
console.log(`dropreduce is at ${url}`);
