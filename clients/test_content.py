"""`--format html`, as a reader sees it."""

import re

from playwright.sync_api import Locator, expect

from clients.pages import BROKEN, PEGGED, POOL, ChromiumCase
from clients.project import VAULT, line_of

FEE = """\
contract Fee {
    IERC20 token;

    function pay(address to) external {
        uint256 held = token.balanceOf(address(this));
        uint256 scaled = held * 1e18;
        token.transfer(to, held - scaled);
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


def shown_type(name: Locator, where: str = "::before") -> str:
    """A tip is before its name, and an inline type after it."""
    content: str = name.evaluate("(it, where) => getComputedStyle(it, where).content", where)
    return content


class ContentTest(ChromiumCase):
    def test_a_finding_has_its_code_evidence_example_and_repair(self) -> None:
        finding = self.open(Fee=FEE).locator("article")
        expect(finding.locator("h3")).to_contain_text("scaled")
        self.assertEqual("".join(finding.locator("mark:not(.evidence)").all_inner_texts()), "held - scaled")
        expect(finding.locator("mark.evidence").first).to_be_visible()
        self.assertLessEqual({"Example", "Repair"}, set(finding.locator("dt").all_inner_texts()))

    def test_the_keyboard_leads_from_a_finding_to_a_type_in_the_source(self) -> None:
        page = self.open(Vault=VAULT, Pool=POOL)
        for _ in range(page.locator(":is(nav, header) :is(a, input)").count() + 1):
            page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_have_text(f"Vault.sol:{line_of(VAULT, 'cash + lent') + 1}")
        page.keyboard.press("Enter")
        expect(page.locator(":target")).to_be_in_viewport()
        page.keyboard.press("Tab")
        expect(page.locator(":target :focus")).to_have_text("total")
        page.keyboard.press("Shift+Tab")
        self.assertEqual(shown_type(page.locator(":focus")), r'"{asset}\a basis: standard"')

    def test_a_type_shows_on_hover_or_inline(self) -> None:
        page = self.open(Vault=VAULT)
        expect(page.locator("var", has_text=re.compile("^to$"))).to_have_count(0)
        booked = page.locator("#source var", has_text="booked")
        self.assertEqual(shown_type(booked.nth(1)), "none")
        booked.nth(1).hover()
        self.assertEqual(shown_type(booked.first), "none")
        self.assertRegex(shown_type(booked.nth(1)), r'^"D18{asset}.*basis: ')
        page.get_by_label("Show types inline").check()
        self.assertEqual(shown_type(booked.first, "::after"), '"D18{asset}"')

    def test_unchecked_arithmetic_is_counted_and_marked(self) -> None:
        page = self.open(Pool=POOL)
        expect(page.locator("#coverage .count")).to_have_text(re.compile(r"^\d+ of \d+$"))
        page.locator("#coverage .lines a", has_text=str(line_of(POOL, "a - b") + 1)).click()
        self.assertIn("a - b", "".join(page.locator(":target u").all_inner_texts()))
        page.locator(":target .unknown").first.hover()
        self.assertRegex(shown_type(page.locator(":target .unknown").first), r'^"unknown\\a \w+ ')

    def test_a_rate_points_from_the_unit_that_it_multiplies(self) -> None:
        page = self.open(Pool=POOL)
        self.assertEqual(
            page.locator("svg text").all_text_contents(), ["bond", "\u00d7 price → cash", "cash"]
        )
        head, _, cash = (it.bounding_box() for it in page.locator("svg :is(rect, .head)").all())
        assert head and cash
        self.assertAlmostEqual(head["x"] + head["width"], cash["x"], delta=4)
        self.assertAlmostEqual(head["y"] + head["height"] / 2, cash["y"] + cash["height"] / 2, delta=2)
        page.locator("svg a").click()
        expect(page.locator(":target")).to_contain_text("uint256 price;")

    def test_assumptions_and_skipped_code_are_listed(self) -> None:
        page = self.open(Broken=BROKEN, Pegged=PEGGED)
        expect(page.locator("#assumptions")).to_contain_text("worth the same")
        page.locator("#gaps").get_by_text("Broken.sol:3").click()
        expect(page.locator(":target.skipped + .note")).to_contain_text("Skipped: syntax error")

    def test_source_text_stays_text(self) -> None:
        source = VAULT.replace("cash + lent;", f"cash /* {MARKUP} */ + lent; // \u202e")
        page = self.open(**{"<b>\"'&": source})
        expect(page.locator("body script, img, summary b")).to_have_count(0)
        expect(page.locator("#source summary .place")).to_have_text("<b>\"'&.sol")
        lines = page.locator("#source [data-line]").all_text_contents()
        self.assertEqual(lines, source.replace("\u202e", r"\u{202e}").splitlines())

    def test_text_is_readable_in_light_and_dark(self) -> None:
        page = self.open(Vault=VAULT, Pool=POOL, Broken=BROKEN)
        for is_dark in (False, True):
            page.emulate_media(color_scheme="dark" if is_dark else "light")
            for tag, text, behind in page.evaluate(COLOURS):
                darker, lighter = sorted([luminance(text), luminance(behind)])
                self.assertGreaterEqual((lighter + 0.05) / (darker + 0.05), 4.5, (tag, text, behind))
                self.assertEqual(luminance(behind) == darker, is_dark)
