// Loads Bokeh's and Panel's scripts, and builds the documents that app/ui described.

const { boot } = window;

function load({ url, title, provides }) {
  return new Promise((resolve) => {
    const attempt = () => {
      const script = Object.assign(document.createElement("script"), { src: url });
      const failed = () => boot.fail(`${title} (${url}) could not be loaded.`, attempt);
      const patience = setTimeout(failed, 6 * boot.config.patience);
      script.onload = script.onerror = () => {
        clearTimeout(patience);
        // A file that was cut short still "loads".
        if (provides.split(".").reduce((found, name) => found?.[name], window)) resolve();
        else failed();
      };
      document.head.append(script);
    };
    attempt();
  });
}

const loaded = {};
let sofar = Promise.resolve();
for (const script of boot.config.scripts) loaded[script.provides] = sofar = sofar.then(() => load(script));

export const morphdomLoaded = loaded.morphdom;
export const allLoaded = sofar;

const documents = JSON.parse(document.getElementById("documents").textContent);

/** Builds a document in `element`. `prepare` gets its root first, to spare a second layout. */
export async function embed(name, element, prepare) {
  await (name === "figure" ? loaded.Bokeh : allLoaded);
  const doc = Bokeh.require("document").Document.from_json(documents[name].doc);
  const [root] = doc.roots();
  prepare(root, doc);
  const views = await Bokeh.embed.add_document_standalone(doc, element);
  return views.get_one(root);
}
