"""Serve an exported page to Firefox, and hear what its counters show."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import serving
from programs import program, started

PREFERENCES = {
    "gfx.webgpu.ignore-blocklist": True,
    "devtools.console.stdout.content": True,
    # A new profile would cover the page with greetings, and call home.
    "termsofuse.bypassNotification": True,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "app.update.enabled": False,
    "app.normandy.enabled": False,
}
REPORTER = """<script>
addEventListener("load", () => {
  const text = (name) => document.getElementById(name).textContent;
  setInterval(() => text("message") && console.log(text("message")), 5000);
  const shown = () => ["generation", "population", "adapter"].map(text).join(" ");
  new MutationObserver(() =>
    console.log(`shows ${performance.now() / 1000} ${shown()}`),
  ).observe(document.getElementById("generation"), { childList: true });
});
</script>"""
READING = re.compile(r"shows ([\d.]+) (\d+) (\d+) (.*)")


class Reading(NamedTuple):
    seconds: float
    generation: int
    population: int
    on_gpu: bool


@contextmanager
def readings(page: Path, patience: int, webgpu: bool) -> Iterator[Iterator[Reading]]:
    """One for each generation that the page shows, for up to `patience` seconds."""
    # The page's security policy blocks a script that comes after it.
    text = page.read_text("utf-8").replace("<meta http-equiv", REPORTER + "<meta http-equiv", 1)
    (watched := page.with_stem("watched")).write_text(text, "utf-8")
    (profile := page.parent / "profile").mkdir()
    preferences = PREFERENCES | {"dom.webgpu.enabled": webgpu}
    lines = (f'user_pref("{name}", {json.dumps(it)});\n' for name, it in preferences.items())
    (profile / "user.js").write_text("".join(lines))

    as_user = ["--map-current-user", "--keep-caps"] * (os.geteuid() != 0)
    offline = [program("unshare"), "--net", *as_user, sys.executable, serving.__file__, page.parent]
    browser = [program("firefox-esr"), "--no-remote", "--profile", profile]
    address = f"http://{serving.HOST}:{serving.PORT}/{watched.name}"
    window = ["--width", 600, "--height", 300, address]
    command = [program("xvfb-run"), "--auto-servernum", *offline, "timeout", "--foreground"]
    with started(*command, patience, *browser, *window, variables={"HOME": page.parent}) as process:
        yield _readings_in(process.stdout)


def _readings_in(output: Iterable[str]) -> Iterator[Reading]:
    for line in output:
        if found := READING.search(line):
            yield Reading(float(found[1]), int(found[2]), int(found[3]), "without" not in found[4])
        else:
            print(line, end="")  # pytest shows it if the test fails
