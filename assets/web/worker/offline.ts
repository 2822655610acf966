// Keeps the page's files, so that it opens with no connection. It never stores anything from the API.

declare const self: ServiceWorkerGlobalScope;
/** Set by the build: a hash of the page, and the files that Home and a tab need. */
declare const VERSION: string;
declare const FIRST_FILES: string[];

/** After this long with no answer from the workstation, the stored page is better than a blank one. */
const PAGE_WAIT_MS = 1500;

const { scope } = self.registration;
const cacheName = `${scope} ${VERSION}`;

self.addEventListener("install", (event) => {
  event.waitUntil(
    caches
      .open(cacheName)
      .then((cache) => cache.addAll(FIRST_FILES))
      .then(() => self.skipWaiting()),
  );
});

async function takeOver() {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== cacheName);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await self.clients.claim();
}

self.addEventListener("activate", (event) => event.waitUntil(takeOver()));

async function page(request: Request): Promise<Response> {
  const kept = await caches.match(scope, { cacheName });
  if (!kept) return fetch(request);
  const fresh = fetch(request).then(
    // A proxy answers 502 or the like for a workstation that is asleep.
    (response) => (response.status >= 500 ? kept : response),
    () => kept,
  );
  return Promise.race([fresh, new Promise<Response>((resolve) => setTimeout(resolve, PAGE_WAIT_MS, kept))]);
}

async function file(event: FetchEvent): Promise<Response> {
  const cache = await caches.open(cacheName);
  const kept = await cache.match(event.request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(event.request);
  if (response.ok) event.waitUntil(cache.put(event.request, response.clone()));
  return response;
}

self.addEventListener("fetch", (event) => {
  const { url, mode } = event.request;
  const path = url.startsWith(scope) ? url.slice(scope.length).split(/[?#]/)[0] : undefined;
  if (mode === "navigate" && path === "") event.respondWith(page(event.request));
  else if (path && /^[\w-]+\.(js|css|svg)$/.test(path)) event.respondWith(file(event));
});

export {};
