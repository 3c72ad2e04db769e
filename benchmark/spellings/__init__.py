"""Elementary bugs and their correct twins, each written in every ordinary way; see docs/testing.md."""
