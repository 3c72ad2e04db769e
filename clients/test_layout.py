"""The report on a phone and on paper."""

import re
import subprocess

from playwright.sync_api import Page, expect

from clients.pages import BROKEN, POOL, ChromiumCase
from clients.project import VAULT, program

PHONE = 390
# Long names, a deep path, and unchecked lines whose numbers have three digits.
WORDY = "\n" * 100 + re.sub(r"\b(cash|bond|price)\b", r"\1OfTheSeniorTrancheOfThisVeryMarket", POOL)
FILES = {"Vault": VAULT, "Broken": BROKEN, "protocol/markets/tranches/implementations/SeniorPool": WORDY}
# A tip is no element, so it has no box to ask for. Its line is what it is placed in.
TIP_EDGES = """it => {
  const tip = getComputedStyle(it, '::before');
  const line = it.offsetParent.getBoundingClientRect();
  const left = line.left + parseFloat(tip.left) + parseFloat(tip.marginLeft);
  return [left, left + parseFloat(tip.width) + 2 * parseFloat(tip.paddingLeft)];
}"""


def printed_text(page: Page) -> str:
    command = [program("pdftotext"), "-layout", "-", "-"]
    return subprocess.run(
        command, input=page.pdf(format="A4"), capture_output=True, check=True
    ).stdout.decode()


class PhoneTest(ChromiumCase):
    def setUp(self) -> None:
        self.page = self.open(**FILES)
        self.page.set_viewport_size({"width": PHONE, "height": 800})
        self.page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")

    def test_nothing_needs_sideways_scrolling(self) -> None:
        self.page.get_by_label("Show types inline").check()
        expect(self.page.locator("svg")).to_be_visible()
        self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), PHONE)

    def test_a_line_number_stays_on_one_row(self) -> None:
        box = self.page.locator("#coverage .lines a", has_text="112").bounding_box()
        assert box
        self.assertLess(box["height"], 30)

    def test_every_tip_stays_on_screen(self) -> None:
        names = self.page.locator("#source var[tabindex]").all()
        self.assertGreater(len(names), 10)
        for name in names:
            name.focus()
            left, right = name.evaluate(TIP_EDGES)
            self.assertTrue(0 <= left < right <= PHONE, (name.text_content(), left, right))


class PaperTest(ChromiumCase):
    def test_the_files_with_findings_are_printed_and_the_rest_on_request(self) -> None:
        page = self.open(**FILES)
        source = printed_text(page).partition("Printed here are")[2]
        for text in ("contract Vault", "Finding 1,", "contract Broken", "Skipped: syntax error"):
            self.assertIn(text, source)
        self.assertNotIn("SeniorPool", source)
        page.get_by_label("Print every file").check()
        self.assertIn("function gap(", printed_text(page))

    def test_the_picture_is_printed_whole(self) -> None:
        page = self.open(**FILES)
        labels, text = page.locator("svg text").all_text_contents(), printed_text(page)
        self.assertEqual([label in text for label in labels], [True] * 3)

    def test_marks_need_no_background(self) -> None:
        page = self.open(**FILES)
        page.emulate_media(media="print")
        expect(page.locator("#source mark").first).to_have_css("border-bottom-style", "solid")
        expect(page.locator("article mark.evidence").first).to_have_css("border-bottom-style", "dashed")
        expect(page.locator("#source .skipped").first).to_have_css("border-left-style", "double")
