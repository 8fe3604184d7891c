// The token: asking for it, and keeping it in the browser's storage.

import { el, modal } from "./dom.js";

const KEY = "graphsvc-token";
let asking = null;

export const token = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
export const authorization = () => (token() ? { Authorization: `Bearer ${token()}` } : {});

export function signOut() {
  forget();
  location.replace("/");
}

/** Resolves once a token has been typed. Requests that are refused together share one dialog. */
export function signIn(refusal) {
  asking ??= ask(token() && refusal).finally(() => (asking = null));
  return asking;
}

function forget() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}

function ask(refusal) {
  forget();
  const secret = el("input", { type: "password", required: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*" });
  const keep = el("input", { type: "checkbox" });
  const form = el(
    "form",
    el("img", { src: "/static/logo.svg", alt: "", width: 40, height: 40 }),
    el("h1", "Sign in to this vault"),
    el("p.muted", "You will see what your token may read."),
    refusal && el("p.notice.bad", { role: "alert" }, refusal),
    el("label.field", "Token", secret),
    el("label.check", keep, "Stay signed in on this browser"),
    el("button.primary", "Sign in"),
    el("p.hint", "No token yet? The vault's owner makes one with ", el("code", "graphsvc token create NAME --read /")),
  );
  const dialog = modal("dialog.signin", "Sign in", form);
  dialog.setAttribute("closedby", "none");
  return new Promise((resolve) => {
    dialog.addEventListener("close", resolve);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      (keep.checked ? localStorage : sessionStorage).setItem(KEY, secret.value.trim());
      dialog.close();
    });
  });
}
