"""The language server and the HTML report, tried in a real editor and a real browser."""
