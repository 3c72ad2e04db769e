"""Small projects, and test cases that open their reports."""

import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page

from clients.browser import chromium, write_report
from clients.project import VAULT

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
    IERC20 legacy;
    IERC20 fresh;

    function migrate(uint256 amount) external {
        legacy.transferFrom(msg.sender, address(this), amount);
        fresh.transfer(msg.sender, amount);
    }
}
"""
BROKEN = """\
contract Broken {
    function f() public {
        uint a = ;
    }

    function g() public {}
}
"""
# Its finding is in the second part of the file, between lines that wrap.
PADDING = f"// {'Padding. ' * 20}\n"
LONG = PADDING * 2500 + VAULT.replace("contract Vault", "contract Long") + PADDING * 50


class ReportCase(unittest.TestCase):
    def report(self, options: Sequence[str] = (), **files: str) -> str:
        """Gives the address of the report on these files."""
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / f"{name}.sol").write_text(text)
        return write_report(root, root / "report.html", options)


class ChromiumCase(ReportCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())

    def visit(self, address: str) -> Page:
        """Fails if the page loads anything else, or breaks its own policy."""
        page = self.enterContext(self.browser.new_context(offline=True)).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(address)
        self.assertEqual((requests, complaints), ([address], []))
        return page

    def open(self, **files: str) -> Page:
        return self.visit(self.report((), **files))
