// The service worker: keeps one whole version of the site. The build puts SITE, its files, above.
// Every asset's name holds its hash, so a page of any version can only ever get its own.

const { scope } = registration;
const FAMILY = `likelihood-lab ${scope} `;
const MINE = FAMILY + SITE.version;
// How long a page waits to hear whether the site has changed.
const PATIENCE = 2000;
// Kept last, so a cache that has it lacks nothing.
const WHOLE = "files.json";

const isOurs = (cacheName) => cacheName.startsWith(FAMILY);

async function keep(path, integrity) {
  const cache = await caches.open(MINE);
  if (await cache.match(path)) return;
  const asset = path.startsWith("assets/");
  // A host that is halfway through a deployment fails the hash, and the next visit tries again.
  const get = (cache) => fetch(path, { integrity, cache });
  const kept = asset && (await caches.match(path));
  const response = kept || (await get("force-cache").catch(() => get("reload")));
  // A copy, since a page may not be answered with a response that was redirected.
  const headers = { "Content-Type": response.headers.get("Content-Type") };
  await cache.put(path, new Response(await response.blob(), { headers }));
}

async function install() {
  const files = Object.entries(SITE.files);
  const fetcher = async () => {
    while (files.length) await keep(...files.pop());
  };
  // Two at a time leave the line free for what the student asks for.
  await Promise.all([fetcher(), fetcher()]);
  await (await caches.open(MINE)).put(WHOLE, new Response(JSON.stringify(SITE)));
}

// This waits until no page of an earlier version is open, since it may yet need its own files.
async function activate() {
  for (const name of await caches.keys()) {
    const unused = isOurs(name) && name !== MINE && !registration.installing;
    if (unused) await caches.delete(name);
  }
  await clients.claim();
}

async function isOutdated(cacheName) {
  try {
    const response = await fetch("version.txt", { cache: "no-store", signal: AbortSignal.timeout(PATIENCE) });
    // The site was taken down, and something else may live at its address now.
    if ([404, 410].includes(response.status)) registration.unregister();
    return response.status < 500 && FAMILY + (await response.text()) !== cacheName;
  } catch {
    return false;
  }
}

async function page(request, path) {
  // A newer version may be whole already, and waiting for the last older page to close.
  const whole = async (cacheName) => isOurs(cacheName) && (await caches.match(WHOLE, { cacheName })) && cacheName;
  const cacheName = (await Promise.all((await caches.keys()).map(whole))).findLast(Boolean) ?? MINE;
  const kept = await caches.match(path, { cacheName });
  if (kept && !(await isOutdated(cacheName))) return kept;
  // The browser's own cache may hold a page whose assets the host no longer has.
  return fetch(request, { cache: "no-cache" }).catch(() => kept ?? Response.error());
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.split(/[?#]/)[0].replace(/\/$/, "/index.html").replace(scope, "");
  if (path.startsWith("assets/") && request.cache !== "reload") {
    event.respondWith(caches.match(path).then((kept) => kept ?? fetch(request)));
  } else if (path in SITE.files || path === WHOLE) event.respondWith(page(request, path));
});
