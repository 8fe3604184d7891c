"""Times the explorer of a running server in Chromium: `python scripts/time_explorer.py http://127.0.0.1:8420`."""

import shutil
import sys

from playwright.sync_api import sync_playwright

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_EXPANSIONS = 9
_WATCH = """
window.blocked = [0];
new PerformanceObserver((list) => blocked.push(...list.getEntries().map((task) => task.duration)))
  .observe({ entryTypes: ["longtask"] });
window.painted = (test) => new Promise(function poll(resolve) {
  if (test()) requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  else setTimeout(poll, 5, resolve);
});
window.opened = painted(() => document.querySelector(".ranking a") && document.querySelector(".canvas canvas"));
"""
_CLICK = """async (element) => {
  const tally = () => document.querySelector(".tally")?.textContent;
  const [before, start] = [tally(), performance.now()];
  blocked.length = 1;
  element.click();
  const time = (await painted(() => tally() !== before)) - start;
  await new Promise((resolve) => setTimeout(resolve, 500));
  return [tally(), time, Math.max(...blocked)];
}"""


def main(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(_WATCH)
        page.goto(address)
        whole = page.evaluate("opened")
        first = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
        print(f"First paint {first:.0f} ms; overview complete {whole:.0f} ms")
        for selector in [".ranking a", *[".expander:has(b)"] * _EXPANSIONS]:
            if not (target := page.query_selector(selector)):
                break
            tally, time, blocked = target.evaluate(_CLICK)
            print(f"{tally}: drawn in {time:.0f} ms; longest task {blocked:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
