"""The studio's page in real Chromium."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from harness.programs import program

# The limit only ends a test that would hang.
PATIENCE_MS = 90_000
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    executable = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=offline, timeout=PATIENCE_MS)


def sign_in(page, key):
    page.locator("dialog input[type=password]").fill(key)
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
