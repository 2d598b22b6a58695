// Loads Bokeh and Panel, and builds the documents that app/ui described.
import { addressOf, bytesOf, download } from "./download.js";

const { boot } = window;

const fetched = (file) =>
  bytesOf(download(file, boot.config)).catch(
    ({ message }) => new Promise((resolve) => boot.fail(message, () => resolve(fetched(file)))),
  );

const run = (bytes) =>
  new Promise((onload) => {
    const src = addressOf(bytes);
    document.head.append(Object.assign(document.createElement("script"), { src, onload }));
    URL.revokeObjectURL(src);
  });

export const loaded = boot.config.bokeh && boot.seen.then(() => fetched(boot.config.bokeh)).then(run);

/** Builds a document in `element`. `prepare` gets its root first, to spare a second layout. */
export async function embed(name, element, prepare) {
  await loaded;
  Bokeh.logger.set_level("warn");
  const doc = Bokeh.require("document").Document.from_json(Bokeh.described[name]);
  const [root] = doc.roots();
  prepare(root, doc);
  const views = await Bokeh.embed.add_document_standalone(doc, element);
  return views.get_one(root);
}
