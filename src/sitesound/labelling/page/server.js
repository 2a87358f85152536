// Calls to the command that serves this page.

export function address(path, values) {
  return `/${path}?${new URLSearchParams(values)}`;
}

export class Unreachable extends Error {}

async function reply(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    throw new Unreachable(
      "sitesound is not answering. Your earlier answers are saved: run the same command again to go on.",
    );
  }
  const content = await response.json().catch(() => ({}));
  if (!response.ok) {
    throw new Error(content.error ?? `The request failed (${response.status}). The terminal has the details.`);
  }
  return content;
}

export function get(path, values = {}) {
  return reply(address(path, values));
}

export function post(path, values) {
  const headers = { "Content-Type": "application/json" };
  return reply(`/${path}`, { method: "POST", headers, body: JSON.stringify(values) });
}
