// Points too many for a link, kept in this browser under the key that the link carries.
// A key is a digest of its points, so two tabs can never write different points to one record.

const DATABASE = "likelihood-lab";
const FORMAT = 1;
// Each edit makes a new record. A tab keeps this many of its own, and never deletes another's.
const DRAFTS = 20;
const PATIENCE = 8000;
const tab = String(Math.random());
const drafts = [];

/** Runs `work` in one transaction, and resolves with its request's result once that is committed. */
function transact(work) {
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE, new Error("storage did not answer"));
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("points");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction("points", "readwrite");
        const request = work(transaction.objectStore("points"));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  });
}

const withRecord = (key, use) =>
  transact((store) => {
    const request = store.get(key);
    request.onsuccess = () => use(request.result, store);
    return request;
  });

// An array from the worker is a view of a whole reply, all of which would be stored with it.
const copied = (column) => (Array.isArray(column) ? column.map(copied) : column.slice());

export async function save(key, names, state) {
  const columns = Object.fromEntries(names.map((name) => [name, copied(state[name])]));
  if (drafts.includes(key)) drafts.splice(drafts.indexOf(key), 1);
  drafts.push(key);
  for (const old of drafts.splice(0, drafts.length - DRAFTS)) {
    await withRecord(old, (record, store) => record?.draftOf === tab && store.delete(old));
  }
  await withRecord(key, (record, store) => {
    if (record?.format > FORMAT) return;
    store.put({ format: FORMAT, draftOf: !record || record.draftOf === tab ? tab : null, columns }, key);
  });
}

/** The columns under a key, or null. Once a link to them is in use, they are nobody's draft. */
export async function claim(key) {
  const keep = (record, store) => record?.draftOf && store.put({ ...record, draftOf: null }, key);
  const record = await withRecord(key, keep).catch(() => null);
  return record?.format === FORMAT ? record.columns : null;
}

export const forgetAllBut = (key) =>
  transact((store) => {
    const request = store.getAllKeys();
    request.onsuccess = () => request.result.forEach((each) => each !== key && store.delete(each));
    return request;
  });
