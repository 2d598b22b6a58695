// Files in and out, and the window on the data.

export function listenForData() {}
