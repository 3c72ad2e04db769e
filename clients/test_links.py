"""Following the report's links and going back, in Chromium and in Firefox."""

import time
import unittest
from collections.abc import Callable
from dataclasses import dataclass

from marionette_driver.marionette import Marionette

from clients.browser import firefox
from clients.pages import LONG, POOL, ChromiumCase, ReportCase
from clients.project import VAULT

# Whether an element starts on screen, with nothing drawn over it.
IS_SEEN = """(it => {
  const box = it?.getClientRects()[0];
  return !!box && it.contains(document.elementFromPoint(box.left + 3, box.top + 8));
})"""
TARGET = "document.querySelector(':target')"
WIDE, PHONE = 1200, 390


@dataclass
class Tab:
    """The little that these tests need of either driver."""

    click: Callable[[str], object]
    evaluate: Callable[[str], object]


def wait_for(case: unittest.TestCase, tab: Tab, condition: str) -> None:
    """It must still hold a moment later, when the browser has laid out what came into view."""
    deadline = time.monotonic() + 10
    while not tab.evaluate(condition) and time.monotonic() < deadline:
        time.sleep(0.05)
    time.sleep(0.1)
    case.assertTrue(tab.evaluate(condition), condition)


def walk(case: unittest.TestCase, tab: Tab) -> None:
    """From the index to a finding, to its line in a closed file, to the finding again, and back."""
    for rank, file in [(1, "Long.sol"), (2, "Vault.sol")]:
        at_finding = f"{TARGET}?.id === 'finding-{rank}' && {IS_SEEN}({TARGET})"
        entry, place = f".index a[href='#finding-{rank}']", f"#finding-{rank} > .quiet a"
        note = f".note a[href='#finding-{rank}']"
        tab.click(entry)
        wait_for(case, tab, at_finding)
        tab.click(place)
        name = f"{TARGET}.closest('details').querySelector('.place')"
        wait_for(case, tab, f"{TARGET}?.textContent.includes('cash + lent') && {IS_SEEN}({TARGET})")
        wait_for(case, tab, f"{name}.textContent === '{file}' && {IS_SEEN}({name})")
        tab.click(note)
        wait_for(case, tab, at_finding)
        for link in (note, place, entry):
            tab.evaluate("history.back()")
            focus = "document.activeElement"
            wait_for(case, tab, f'{focus}.matches("{link}") && {IS_SEEN}({focus})')


class ChromiumLinksTest(ChromiumCase):
    def test_links_land_on_their_targets_and_back_restores_the_focus(self) -> None:
        address = self.report(Long=LONG, Vault=VAULT, Pool=POOL)
        for width in (WIDE, PHONE):
            with self.subTest(width=width):
                page = self.visit(address)
                page.set_viewport_size({"width": width, "height": 800})
                walk(self, Tab(page.click, page.evaluate))


class FirefoxLinksTest(ReportCase):
    def test_links_land_on_their_targets_and_back_restores_the_focus(self) -> None:
        address = self.report(Long=LONG, Vault=VAULT, Pool=POOL)
        browser: Marionette = self.enterContext(firefox())
        tab = Tab(
            lambda selector: browser.find_element("css selector", selector).click(),
            lambda expression: browser.execute_script(f"return {expression}"),
        )
        # Firefox may keep its window wider than a phone, but it is narrow enough for that layout.
        for width in (WIDE, PHONE):
            with self.subTest(width=width):
                browser.navigate("about:blank")
                browser.set_window_rect(width=width, height=800)
                browser.navigate(address)
                self.assertEqual(tab.evaluate("matchMedia('(width < 40rem)').matches"), width == PHONE)
                walk(self, tab)
