"""Opens each kind of report in headless Chromium."""
import json
import os
import shutil
import unittest

from hostile import COMMANDS, MARKUP, Hostile

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
except ImportError:
    webdriver = None

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")


@unittest.skipUnless(webdriver and CHROMIUM and DRIVER, "needs chromium, chromium-driver and python3-selenium")
class Browser(Hostile):
    def setUp(self):
        super().setUp()
        options = webdriver.ChromeOptions()
        options.binary_location = CHROMIUM
        flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1400,1000",
                 "host-resolver-rules=MAP * ~NOTFOUND", f"user-data-dir={self.folder / 'profile'}"]
        for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.browser = webdriver.Chrome(service=Service(DRIVER), options=options)
        self.addCleanup(self.browser.quit)

    def open(self, path):
        """Returns the addresses that the page has asked for, after a pointer has crossed its figures."""
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get(path.as_uri())
        self.hovered = []
        for figure in self.browser.find_elements("css selector", "figure svg"):
            self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", figure)
            webdriver.ActionChains(self.browser, duration=0).move_to_element(figure).perform()
            self.hovered.append(self.browser.find_element("class name", "tooltip").text)
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        asked = [event["params"]["request"]["url"] for event in events
                 if event["method"] == "Network.requestWillBeSent"]
        return [address for address in asked if not address.startswith("data:")]

    def test_reports_are_quiet_offline_and_show_names_as_text(self):
        for command in COMMANDS:
            with self.subTest(command):
                report = self.folder / command / "report.html"
                self.assertEqual(self.open(report), [report.as_uri()])
                self.assertEqual(self.browser.get_log("browser"), [])
                self.assertEqual(self.browser.find_elements("css selector", "img, [onload], [onerror]"), [])
                self.assertNotEqual(self.browser.title, "taken")
                text = self.browser.find_element("tag name", "body").text
                self.assertIn({"sweep": "=<img src=x>", "plan": "<b>pool"}.get(command, MARKUP), text)
                if command == "run":
                    self.assertTrue(any(self.hovered))

    def test_the_checks_notice_a_page_that_misbehaves(self):
        page = self.write("bad.html", "<img src=missing.png><script>missing()</script>")
        self.assertEqual(len(self.open(page)), 2)
        self.assertTrue(self.browser.get_log("browser"))
