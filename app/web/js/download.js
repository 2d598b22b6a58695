// Large files are zipped by the build, since many hosts compress nothing. The page and the worker share this.

export class LoadError extends Error {}

const failed = new Set();

/** The unzipped bytes of a packed file. Fails by name if it is missing, cut short or stalled. */
export function download({ url, title }, { base, patience, again }, onbytes = () => {}) {
  const abort = new AbortController();
  const { readable, writable } = new TransformStream();
  let timer;
  const stillAlive = () => {
    clearTimeout(timer);
    const due = performance.now() + patience;
    // A timer that is late was held up by Python or by sleep, and so were the bytes.
    const giveUp = () => (performance.now() > due + 1000 ? stillAlive() : abort.abort(new Error("the download stalled")));
    timer = setTimeout(giveUp, patience);
  };
  const counter = new TransformStream({
    transform(chunk, out) {
      stillAlive();
      onbytes(chunk.length);
      out.enqueue(chunk);
    },
  }, {}, { highWaterMark: Infinity });
  stillAlive();
  const done = (async () => {
    try {
      // The name holds a hash, so any copy in the browser's cache will do, unless it proved bad.
      const cache = again || failed.has(url) ? "reload" : "force-cache";
      const response = await fetch(new URL(url, base), { signal: abort.signal, cache });
      if (response.status === 404) throw new Error("the server no longer has it. If the site has just been updated, reload the page");
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const unzipped = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
      await unzipped.pipeTo(writable, { preventAbort: true });
    } catch (error) {
      failed.add(url);
      const cause = error instanceof TypeError ? "it arrived damaged or not at all" : error.message;
      throw new LoadError(`${title} (${url}) could not be loaded: ${cause}.`);
    } finally {
      clearTimeout(timer);
    }
  })();
  return { readable, done };
}

export async function bytesOf({ readable, done }) {
  return (await Promise.all([new Response(readable).arrayBuffer(), done]))[0];
}

export const addressOf = (script) => URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
