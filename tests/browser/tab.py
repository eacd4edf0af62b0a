"""A browser tab, used as a person uses one: by the words on the page."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

TIMEOUT = 60_000
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
# Every rule runs once. Those that depend on colour or size run for both looks.
_LOOKS = {
    "phone": (360, "dark", {"runOnly": ["color-contrast", "link-in-text-block", "target-size"]}),
    "desktop": (1200, "light", {}),
}
_FAULTS = """async (rules) => {
    scrollTo(0, 0);
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...rules });
    const faults = violations.map(({ id, nodes: [first] }) => `${id}: ${first.html} ${first.failureSummary}`);
    return document.documentElement.scrollWidth > innerWidth ? [...faults, "scrolls sideways"] : faults;
}"""
_LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()


class Tab:
    def __init__(self, browser, caller, **options):
        self.caller, self.complaints = caller, []
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        context.add_cookies([{"name": k, "value": v, "url": caller.url} for k, v in caller.cookies.items()])
        context.set_default_timeout(TIMEOUT)
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.page.on("console", self._note_console)
        self.page.on("request", self._note_request)

    def go(self, path):
        """A path with no leading slash is a page of the caller's business."""
        prefix = "" if path.startswith("/") else f"/w/{self.caller.workspace}/"
        self.page.goto(self.caller.url + prefix + path)
        return self

    def control(self, label, within=None):
        """A button, a link or something that unfolds, if it is in sight."""
        scope = within or self.page
        folds = scope.locator("summary").filter(has_text=label)
        named = [scope.get_by_role(role, name=label, exact=True) for role in ("button", "link")]
        return named[0].or_(named[1]).or_(folds).filter(visible=True)

    def press(self, label, within=None):
        self.control(label, within).click()
        # The script sends a form that holds typing, and Playwright does not wait for that by itself.
        expect(self.page.locator("form[aria-busy]:not([data-keeps-files])")).to_have_count(0)
        self.page.wait_for_load_state()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def fill(self, label, text):
        self.field(label).fill(text)

    def part(self, text):
        """The smallest card or line of a list that says this."""
        return self.page.locator("main :is(section, li)").filter(has_text=text).last

    def sees(self, *texts):
        for text in texts:
            expect(self.page.locator("main")).to_contain_text(text, use_inner_text=True)

    def misses(self, *texts):
        for text in texts:
            expect(self.page.locator("main")).not_to_contain_text(text, use_inner_text=True)

    def inspect(self, name):
        """Passes axe and fits the screen: wide and light, narrow and dark. SCREENSHOTS=DIR keeps pictures."""
        self.page.wait_for_load_state()
        self.page.evaluate(Axe().axe_script)
        size = self.page.viewport_size
        for look, (width, scheme, rules) in _LOOKS.items():
            self.page.set_viewport_size({"width": width, "height": 780})
            self.page.emulate_media(color_scheme=scheme)
            self.complaints += [f"{name}, {look}: {fault}" for fault in self.page.evaluate(_FAULTS, rules)]
            if folder := os.environ.get("SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, f"{name}.{look}.png"), full_page=True)
        self.page.set_viewport_size(size)

    def set_text_size(self, percent):
        """Until the next page loads."""
        self.page.evaluate("size => { document.documentElement.style.fontSize = size }", f"{percent}%")

    def layout_faults(self):
        return self.page.evaluate(_LAYOUT_FAULTS)

    def slow_down(self, latency_ms=400):
        """Gives the tab a poor mobile connection."""
        speeds = {"downloadThroughput": 200_000, "uploadThroughput": 90_000}
        devtools = self.page.context.new_cdp_session(self.page)
        devtools.send("Network.emulateNetworkConditions", {"offline": False, "latency": latency_ms} | speeds)
        return self

    def _note_console(self, message):
        if "Content Security Policy" in message.text:
            self.complaints.append(message.text)

    def _note_request(self, request):
        if not request.url.startswith(self.caller.url):
            self.complaints.append(f"asked another site for {request.url}")
