import { signal } from '@preact/signals';

const RELOADED = 'dropreduce.reloaded';
const PATIENCE_MS = 3000;

/** The worker of a newer release, stored and ready to take over. */
export const newRelease = signal<ServiceWorker | undefined>(undefined);

export function switchRelease() {
  const release = newRelease.value;
  // Another tab may have let it take over already.
  if (release?.state !== 'installed') return location.reload();
  release.addEventListener('statechange', () => release.state === 'activated' && location.reload());
  release.postMessage('take over');
}

async function register() {
  const registration = await navigator.serviceWorker.register('./service-worker.js');
  const offer = () => {
    if (registration.active && registration.waiting) newRelease.value = registration.waiting;
  };
  const watch = () => registration.installing?.addEventListener('statechange', offer);
  registration.addEventListener('updatefound', watch);
  watch();
  offer();
  await navigator.serviceWorker.ready;
}

/**
 * Threads need a page that was served with isolation headers, which on a plain host takes one reload
 * through the service worker. Resolves to true if that reload has begun.
 */
export async function reloadForThreads(): Promise<boolean> {
  if (import.meta.env.DEV) return false;
  const registered = register().then(
    () => true,
    () => false,
  );
  try {
    const tried = sessionStorage.getItem(RELOADED);
    sessionStorage.removeItem(RELOADED);
    if (crossOriginIsolated || tried || navigator.serviceWorker.controller) return false;
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false));
    if (!(await Promise.race([registered, late]))) return false;
    sessionStorage.setItem(RELOADED, 'yes');
  } catch {
    // Storage or service workers are blocked, and one thread will do.
    return false;
  }
  location.reload();
  return true;
}

export async function storeForOffline() {
  (await navigator.serviceWorker?.ready)?.active?.postMessage('store');
}
