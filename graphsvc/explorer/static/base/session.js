// The right of the top bar: the state of the connection, the theme, and signing out.

import { el, fill } from "./dom.js";
import { iconButton } from "./icons.js";
import { onStatus, vault } from "./live.js";
import { signOut, token } from "./signin.js";
import { toggleTheme } from "./theme.js";
import { counted } from "./words.js";

export function sessionControls() {
  const pulse = el("a.pulse", { href: "#/health" });
  const leave = iconButton("leave", "Sign out", signOut, { hidden: true });
  onStatus(() => {
    const trouble = vault.problem && (vault.problem.status ? "Waiting for the server" : "Offline, retrying");
    fill(pulse, trouble || `${counted(vault.pages, "page")} · ${counted(vault.edges, "edge")}`);
    pulse.classList.toggle("down", Boolean(trouble));
    pulse.title = vault.problem?.message ?? "Live: writes from anywhere appear here";
    leave.hidden = !token();
  });
  return [pulse, iconButton("theme", "Switch between light and dark", toggleTheme), leave];
}
