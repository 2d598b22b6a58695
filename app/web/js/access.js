// What keyboards and screen readers need of every live page.

export function followAccess(bridge) {}
