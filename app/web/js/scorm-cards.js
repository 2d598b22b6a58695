// The cards that make files for an LMS.

export function listenToCards() {}
