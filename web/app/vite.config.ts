import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin, transformWithOxc } from 'vite';

const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // The editor writes its theme into a <style> element.
  "style-src 'self' 'unsafe-inline'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n    <title>`),
};

/** Names the release after the site's content, so that browsers see a new worker whenever a file changes. */
const serviceWorker: Plugin = {
  name: 'service-worker',
  async writeBundle({ dir = '' }) {
    const files = readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(dir, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
      .sort();
    const hash = createHash('sha256');
    for (const file of files) hash.update(readFileSync(join(dir, file)));
    const release = { id: hash.digest('hex').slice(0, 16), files, policy: POLICY };
    const source = here('offline/service-worker.ts');
    const { code } = await transformWithOxc(readFileSync(source, 'utf8'), source);
    writeFileSync(join(dir, 'service-worker.js'), `const RELEASE = ${JSON.stringify(release)};\n${code}`);
  },
};

export default defineConfig({
  root: here('.'),
  base: './',
  resolve: { alias: { dropreduce: here('../../dist/lib/index.js') } },
  plugins: [contentSecurityPolicy, serviceWorker],
  worker: { format: 'es' },
  server: {
    headers: { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' },
  },
  build: {
    outDir: here('../../dist/site'),
    emptyOutDir: true,
    // The policy refuses data: addresses.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
  },
});
