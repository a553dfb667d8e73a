import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';

const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Serves a folder on this machine only. `base` is a sub-path such as `/site/`; port 0 is any free one. */
export async function serve(folder, { base = '/', isolated = false, headers = {}, port = 0 } = {}) {
  const files = sirv(folder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries({ ...(isolated && ISOLATION), ...headers })));
    if (!request.url.startsWith(base)) return response.writeHead(404).end();
    request.url = request.url.slice(base.length - 1);
    files(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
