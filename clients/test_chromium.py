"""`--format html`, as a reader sees it."""

import re
import tempfile
import unittest
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect

from clients.browser import chromium, write_report
from clients.project import VAULT, line_of

POOL = """\
contract Pool {
    IERC20 cash;
    IERC20 bond;
    uint256 price;

    function buy(uint256 paid, uint256 bought) external {
        cash.transferFrom(msg.sender, address(this), paid);
        bond.transfer(msg.sender, bought);
        price = paid * 1e18 / bought;
    }

    function gap(uint256 a, uint256 b) external pure returns (uint256) { return a - b; }
}
"""
PEGGED = """\
contract Pegged {
    IERC20 a;
    IERC20 b;

    function swap(uint256 amount) external {
        a.transferFrom(msg.sender, address(this), amount);
        b.transfer(msg.sender, amount);
    }
}
"""
MARKUP = "</div></details><script>document.title = 1</script><img src=x> &amp; \"'"
# Each element that holds text, with its colour and the nearest background behind it.
COLOURS = """() => [...document.querySelectorAll('body *')]
  .filter(it => [...it.childNodes].some(node => node.nodeType === Node.TEXT_NODE))
  .map(it => {
    let behind = it;
    while (getComputedStyle(behind).backgroundColor === 'rgba(0, 0, 0, 0)') behind = behind.parentElement;
    const style = getComputedStyle(it);
    return [it.tagName, it instanceof SVGElement ? style.fill : style.color,
            getComputedStyle(behind).backgroundColor];
  })"""


def luminance(colour: str) -> float:
    """As WCAG 2 defines it."""
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    red, green, blue = (it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def shown_type(name: Locator) -> str:
    content: str = name.evaluate("it => getComputedStyle(it, '::after').content")
    return content


class ChromiumTest(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())

    def open(self, **files: str) -> Page:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in files.items():
            (root / f"{name}.sol").write_text(text)
        page = self.enterContext(self.browser.new_context(offline=True)).new_page()
        address = write_report(root, root / "report.html")
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(address)
        self.assertEqual((requests, complaints), ([address], []))
        return page

    def test_a_finding_has_its_code_evidence_example_and_repair(self) -> None:
        finding = self.open(Vault=VAULT).locator("article")
        expect(finding.locator("h3")).to_contain_text("lent")
        self.assertEqual("".join(finding.locator("mark:not(.evidence)").all_inner_texts()), "cash + lent")
        expect(finding.locator("mark.evidence").first).to_be_visible()
        self.assertLessEqual({"Example", "Repair"}, set(finding.locator("dt").all_inner_texts()))

    def test_the_keyboard_leads_from_a_finding_to_a_type_in_the_source(self) -> None:
        page = self.open(Vault=VAULT, Pool=POOL)
        for _ in range(page.locator("nav :is(a, input)").count() + 1):
            page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_have_text(f"Vault.sol:{line_of(VAULT, 'cash + lent') + 1}")
        page.keyboard.press("Enter")
        expect(page.locator(":target")).to_be_in_viewport()
        page.keyboard.press("Tab")
        expect(page.locator(":target :focus")).to_have_text("total")
        page.keyboard.press("Shift+Tab")
        self.assertEqual(shown_type(page.locator(":focus")), '"{asset}"')

    def test_a_type_shows_on_hover_or_inline(self) -> None:
        page = self.open(Vault=VAULT)
        lent = page.locator("#source var", has_text="lent")
        self.assertEqual(shown_type(lent.nth(1)), "none")
        lent.nth(1).hover()
        self.assertEqual([shown_type(lent.nth(index)) for index in (0, 1)], ["none", '"D18{asset}"'])
        page.get_by_label("Show types inline").check()
        self.assertEqual(shown_type(lent.first), '"D18{asset}"')

    def test_unchecked_arithmetic_is_counted_and_marked(self) -> None:
        page = self.open(Pool=POOL)
        expect(page.locator("#coverage .count")).to_have_text("0 of 1")
        page.locator("#coverage td:last-child a").click()
        self.assertEqual("".join(page.locator(":target u").all_inner_texts()), "a - b")

    def test_a_rate_points_from_the_unit_that_it_multiplies(self) -> None:
        page = self.open(Pool=POOL)
        self.assertEqual(page.locator("svg text").all_text_contents(), ["Pool.bond", "price", "Pool.cash"])
        left, head, right = (it.bounding_box() for it in page.locator("svg :is(rect, .head)").all())
        assert left and head and right
        self.assertAlmostEqual(head["x"] + head["width"], right["x"], delta=4)

    def test_assumptions_and_skipped_code_are_listed(self) -> None:
        page = self.open(Broken="contract Broken { function f() public { uint a = ; } }", Pegged=PEGGED)
        expect(page.locator("#assumptions")).to_contain_text("worth the same")
        expect(page.locator("p.warning")).to_contain_text("skipped: Broken.sol:1")

    def test_source_text_stays_text(self) -> None:
        source = VAULT.replace("cash + lent;", f"cash /* {MARKUP} */ + lent; // \u202e")
        page = self.open(**{"<b>\"'&": source})
        expect(page.locator("script, img, summary b")).to_have_count(0)
        expect(page.locator("#source summary")).to_have_text("<b>\"'&.sol")
        lines = page.locator("#source [data-line]").all_text_contents()
        self.assertEqual(lines, source.replace("\u202e", r"\u{202e}").splitlines())

    def test_text_is_readable_in_light_and_dark(self) -> None:
        page = self.open(Vault=VAULT, Pool=POOL)
        for is_dark in (False, True):
            page.emulate_media(color_scheme="dark" if is_dark else "light")
            for tag, text, behind in page.evaluate(COLOURS):
                darker, lighter = sorted([luminance(text), luminance(behind)])
                self.assertGreaterEqual((lighter + 0.05) / (darker + 0.05), 4.5, (tag, text, behind))
                self.assertEqual(luminance(behind) == darker, is_dark)

    def test_a_narrow_window_needs_no_sideways_scrolling(self) -> None:
        page = self.open(Vault=VAULT, Pool=POOL)
        page.set_viewport_size({"width": 400, "height": 800})
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 400)

    def test_a_link_reaches_a_line_deep_in_a_long_file(self) -> None:
        page = self.open(Vault="// Padding.\n" * 5000 + VAULT, Pool=POOL)
        page.locator("article a").first.click()
        expect(page.locator(":target")).to_be_in_viewport()
        expect(page.locator(":target")).to_contain_text("cash + lent")
