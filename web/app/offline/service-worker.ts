// Serves the site from a cache, with the headers that threads need and that static hosts do not send.
// It is a classic script, which the build opens with RELEASE.

declare const RELEASE: { id: string; files: string[]; policy: string };

interface WorkerEvent {
  data: unknown;
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

// Other sites may share this origin, and with it the caches.
const CACHE_PREFIX = `dropreduce ${worker.registration.scope} `;
const CACHE = CACHE_PREFIX + RELEASE.id;

async function storeRelease() {
  const cache = await caches.open(CACHE);
  const store = async (file: string) => {
    if (await cache.match(file)) return;
    // An asset is named after its content, so the browser's copy of it cannot be stale.
    await cache.add(new Request(file, { cache: file.startsWith('assets/') ? 'default' : 'no-cache' }));
  };
  await Promise.all(RELEASE.files.map(store));
}

/** The release before this one stays, for tabs that still run it. */
async function dropOldReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
}

async function stored(request: Request) {
  const { origin, pathname } = new URL(request.url);
  const address = origin + pathname.replace(/\/$/, '/index.html');
  const current = await caches.match(address, { cacheName: CACHE, ignoreVary: true });
  return current ?? (request.mode === 'navigate' ? undefined : caches.match(address, { ignoreVary: true }));
}

async function respond(request: Request) {
  const response = (await stored(request).catch(() => undefined)) ?? (await fetch(request));
  if (!response.ok) return response;
  const headers = new Headers(response.headers);
  headers.set('Cross-Origin-Opener-Policy', 'same-origin');
  headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  // Workers take their policy from their own response, not from the page.
  headers.set('Content-Security-Policy', RELEASE.policy);
  return new Response(response.body, { status: response.status, headers });
}

// A first visit waits for this worker, so it starts empty. An update must be whole before it takes over.
worker.addEventListener('install', (event) => {
  if (worker.registration.active) event.waitUntil(storeRelease());
});
worker.addEventListener('activate', (event) => event.waitUntil(dropOldReleases()));
worker.addEventListener('message', (event) => {
  event.waitUntil(event.data === 'take over' ? worker.skipWaiting() : storeRelease());
});
worker.addEventListener('fetch', (event) => {
  const { method, url } = event.request;
  if (method === 'GET' && url.startsWith(worker.registration.scope))
    event.respondWith(respond(event.request));
});
