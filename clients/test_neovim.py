"""`sctype lsp`, as Neovim's user sees it."""

import tempfile
import unittest
from pathlib import Path

from clients.editor import Editor
from clients.project import VAULT, line_of

SUM = "uint256 total = cash + lent;"
# Each of these takes a different number of bytes, code points and UTF-16 units.
WIDE = "/* é € 💰💰 */ "


class NeovimTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a b#é"))).resolve()
        self.vault = self.root / "Vault.sol"
        self.vault.write_text(VAULT)

    def start(self, file: Path, root: Path | None) -> Editor:
        editor = Editor(root)
        self.addCleanup(lambda: self.assertEqual(editor.quit(), 0))
        editor.open(file)
        return editor

    def rules(self, editor: Editor, path: Path | None = None) -> list[str | None]:
        return [diagnostic.get("code") for diagnostic in editor.diagnostics(path or self.vault)]

    def test_diagnostics_follow_unsaved_text(self) -> None:
        editor = self.start(self.vault, self.root)
        self.assertEqual(self.rules(editor), ["scale-mismatch"])
        editor.replace("cash + lent", "cash")
        self.assertEqual(self.rules(editor), [])
        self.assertEqual(self.vault.read_text(), VAULT)

    def test_positions_are_utf16_in_a_file_with_crlf(self) -> None:
        self.vault.write_text(VAULT.replace(SUM, WIDE + SUM), newline="\r\n")
        editor = self.start(self.vault, self.root)
        self.assertEqual([editor.marked(it) for it in editor.diagnostics(self.vault)], ["cash + lent"])
        for at, name in [("h + lent", "cash"), ("lent;\n        return", "lent")]:
            hover = editor.request("textDocument/hover", at)["result"]
            self.assertTrue(hover["contents"]["value"].startswith(f"{name}: "), hover)

    def test_hover_gives_the_type_and_its_evidence(self) -> None:
        editor = self.start(self.vault, self.root)
        text = editor.request("textDocument/hover", "lent;")["result"]["contents"]["value"]
        self.assertIn("lent: D18{asset}", text)
        self.assertIn("10 ** (18 - asset.decimals())", text)
        self.assertNotIn("result", editor.request("textDocument/hover", "pragma"))

    def test_inlay_hints_follow_the_names(self) -> None:
        editor = self.start(self.vault, self.root)
        editor.replace("uint256 cash", WIDE + "uint256 cash")
        hints = editor.request("textDocument/inlayHint", "//")["result"]
        column = len(f"        {WIDE}uint256 cash".encode("utf-16-le")) // 2
        position = {"line": line_of(VAULT, "uint256 cash"), "character": column}
        self.assertEqual([hint["label"] for hint in hints if hint["position"] == position], ["{asset}"])

    def test_a_quick_fix_removes_its_finding(self) -> None:
        editor = self.start(self.vault, self.root)
        editor.replace(SUM, WIDE + SUM)
        context: dict[str, list[str]] = {"diagnostics": []}
        self.assertFalse(editor.request("textDocument/codeAction", "pragma", context=context)["result"])
        [action] = editor.request("textDocument/codeAction", "cash + lent", context=context)["result"]
        self.assertEqual(action["kind"], "quickfix")
        editor.lua("vim.lsp.util.apply_workspace_edit(..., 'utf-16')", action["edit"])
        editor.settle()
        self.assertEqual(self.rules(editor), [])
        self.assertIn(WIDE + "uint256 total = ", editor.text())

    def test_a_half_typed_function_leaves_the_others_alone(self) -> None:
        editor = self.start(self.vault, self.root)
        typed, before = 'function f(uint a) external { if (a > 0) { log("x", a); } }', "    function repay"
        for length in range(1, len(typed)):
            with self.subTest(typed[:length]):
                editor.replace(editor.text(), VAULT.replace(before, f"    {typed[:length]}\n{before}"))
                self.assertIn("scale-mismatch", self.rules(editor))
                messages = [diagnostic["message"] for diagnostic in editor.diagnostics(self.vault)]
                self.assertTrue(any(message.startswith("not checked") for message in messages), messages)

    def test_sctype_toml_is_read_again_when_it_changes(self) -> None:
        editor, config = self.start(self.vault, self.root), self.root / "sctype.toml"
        config.write_text('version = 1\n[rules]\nscale-mismatch = "off"\n')
        editor.wait(lambda: self.rules(editor) == [])
        config.write_text('version = 1\n[rules]\nscale-mismatch = "of"\n')
        editor.wait(lambda: self.rules(editor, config) == ["bad-declaration"])
        self.assertEqual(editor.diagnostics(config)[0]["lnum"], 2)
        config.unlink()
        editor.wait(lambda: self.rules(editor, config) == [])
        self.assertEqual(self.rules(editor), ["scale-mismatch"])

    def test_a_file_that_was_never_saved_is_part_of_the_project(self) -> None:
        new = self.root / "new" / "Heir.sol"
        editor = self.start(new, self.root)
        body = "function f() public view returns (uint) { return lent + block.timestamp; }"
        editor.replace("", f'import "../Vault.sol"; contract Heir is Vault {{ {body} }}')
        self.assertEqual(self.rules(editor, new), ["unit-mismatch"])
        self.assertEqual(self.rules(editor), ["scale-mismatch"])

    def test_closing_a_buffer_goes_back_to_the_disk(self) -> None:
        other = self.root / "Other.sol"
        other.write_text("contract Other {}")
        editor = self.start(other, self.root)
        editor.open(self.vault)
        editor.replace("cash + lent", "cash")
        editor.nvim.command("bwipeout!")
        editor.wait(lambda: self.rules(editor) == ["scale-mismatch"])

    def test_a_file_in_no_project_is_checked_alone_and_through_a_link(self) -> None:
        (self.root / "Stray.sol").write_text(VAULT)
        link = self.root / "Link.sol"
        link.symlink_to(self.vault)
        editor = self.start(link, None)
        self.assertEqual(self.rules(editor, link), ["scale-mismatch"])
        self.assertEqual(self.rules(editor, self.root / "Stray.sol"), [])

    def test_a_bad_request_gets_an_error_and_the_server_goes_on(self) -> None:
        editor = self.start(self.vault, self.root)
        self.assertEqual(editor.request("sctype/absent", "cash")["error"]["code"], -32601)
        self.assertEqual(
            editor.request("textDocument/hover", "cash", position="here")["error"]["code"], -32602
        )
        self.assertIn("result", editor.request("textDocument/hover", "cash"))
