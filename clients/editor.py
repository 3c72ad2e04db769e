"""Headless Neovim, with its own LSP client attached to `sctype lsp`."""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pynvim  # type: ignore[import-untyped]

from clients.project import SCTYPE, program

PATIENCE_SECONDS = 20
START = """
local command, root = ...
client = vim.lsp.start_client({
  cmd = { command, 'lsp' },
  root_dir = root ~= vim.NIL and root or nil,
  flags = { debounce_text_changes = 0 },
  on_exit = function(code) exit_code = code end,
  handlers = {
    ['textDocument/publishDiagnostics'] = function(failure, result, context, config)
      vim.lsp.diagnostic.on_publish_diagnostics(failure, result, context, config)
      versions[vim.uri_to_bufnr(result.uri)] = result.version
    end,
  },
})
versions = {}
"""
IS_CURRENT = """
local buffer = vim.api.nvim_get_current_buf()
return versions[buffer] ~= nil and versions[buffer] == vim.lsp.util.buf_versions[buffer]
"""
REQUEST = """
local method, parameters = ...
local all = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), parameters)
all.range = { start = all.position, ['end'] = all.position }
if method == 'textDocument/inlayHint' then all.range['end'] = { line = vim.fn.line('$'), character = 0 } end
return vim.lsp.buf_request_sync(0, method, all, 20000)[client]
"""


class Editor:
    def __init__(self, root: Path | None) -> None:
        command = [program("nvim"), "--embed", "--headless", "--clean", "-n"]
        self.nvim = pynvim.attach("child", argv=command)
        self.lua(START, str(SCTYPE), root and str(root))

    def lua(self, code: str, *arguments: object) -> Any:
        return self.nvim.exec_lua(code, *arguments)

    def quit(self) -> int:
        """Shuts the server down as the protocol says, and gives its exit code."""
        self.lua("vim.lsp.get_client_by_id(client).stop()")
        self.wait(lambda: self.lua("return exit_code") is not None)
        code: int = self.lua("return exit_code")
        with contextlib.suppress(EOFError):
            self.nvim.command("qall!")
        self.nvim.close()
        return code

    def wait(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"the editor still shows {self.lua('return vim.diagnostic.get()')}")
            time.sleep(0.002)

    def settle(self) -> None:
        """Waits for the diagnostics of the text as it is now."""
        self.wait(lambda: self.lua(IS_CURRENT))

    def open(self, path: Path) -> None:
        self.lua(
            "vim.cmd('edit ' .. vim.fn.fnameescape(...)); vim.lsp.buf_attach_client(0, client)", str(path)
        )
        self.settle()

    def text(self) -> str:
        return "\n".join(self.nvim.current.buffer[:])

    def replace(self, old: str, new: str) -> None:
        """Edits without saving."""
        self.nvim.current.buffer[:] = self.text().replace(old, new, 1).split("\n")
        self.settle()

    def diagnostics(self, path: Path) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = self.lua("return vim.diagnostic.get(vim.fn.bufadd(...))", str(path))
        return found

    def marked(self, diagnostic: dict[str, Any]) -> str:
        """The text that Neovim underlines, once it has turned UTF-16 columns into bytes."""
        line: str = self.nvim.current.buffer[diagnostic["lnum"]]
        return line.encode()[diagnostic["col"] : diagnostic["end_col"]].decode()

    def request(self, method: str, at: str, **parameters: object) -> dict[str, Any]:
        """The reply to a request that is made with the cursor on the first occurrence of `at`."""
        before = self.text()[: self.text().index(at)].split("\n")
        self.nvim.current.window.cursor = (len(before), len(before[-1].encode()))
        reply: dict[str, Any] = self.lua(REQUEST, method, parameters)
        return reply or {}
