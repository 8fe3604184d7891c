// The public HTTP API. A request that needs a token waits for the sign-in, and is then sent again.

import { authorization, signIn } from "./signin.js";

class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export async function request(method, address, { body, headers } = {}) {
  for (;;) {
    const response = await fetch(address, {
      method,
      body,
      headers: { ...headers, ...authorization() },
      cache: "no-store",
    }).catch(() => {
      throw new Problem(0, "The server does not answer. Check that graphsvc serve is running.");
    });
    if (response.ok) return response;
    const { detail } = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
    if (response.status !== 401) throw new Problem(response.status, detail);
    await signIn(detail);
  }
}

export async function get(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null);
  return (await request("GET", given.length ? `${path}?${new URLSearchParams(given)}` : path)).json();
}

export async function post(path, data) {
  return (
    await request("POST", path, { body: JSON.stringify(data), headers: { "Content-Type": "application/json" } })
  ).json();
}

/** `at("view", "a/b#c")` is `/v1/view/a/b%23c`. */
export function at(route, slug) {
  return `/v1/${route}/${slug.split("/").map(encodeURIComponent).join("/")}`;
}
