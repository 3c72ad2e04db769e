"""The changes with which the properties are tested, on a small project."""

import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from benchmark import copies, variants
from benchmark.manifest import Command
from benchmark.report import Finding
from benchmark.runner import Job
from benchmark.variants import Variant

VAULT = """\
import "./Vault/Base.sol"; // é: contract Vault
contract Vault is Base {
    function audit() external returns (bool ok) { sweep(); }
    function sweep() internal {}
    function pause() external {} function _deposit() internal override {}
    function setFee(uint fee) external {}
    function price() external returns (uint) {}
}
library Maths { function half(uint x) internal returns (uint) {} }
"""
FILES = {
    "src/Vault.sol": VAULT,
    "src/IVault.sol": "interface IVault { function audit() external returns (bool); }",
    "src/Keeper.sol": "contract Keeper { function run() external { vault.pause(); } }",
}
IN_CONTRACT = Finding("src/Vault.sol", 7, 1, "unit-mismatch", "unit", "price", "a message")
IN_LIBRARY = replace(IN_CONTRACT, line=9)
ELSEWHERE = replace(IN_CONTRACT, file="src/Keeper.sol", line=1)


class Variants(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.job = Job(self.scratch / "project", Command("src"))
        (self.job.directory / "src").mkdir(parents=True)
        for file, text in FILES.items():
            (self.job.directory / file).write_text(text, encoding="utf-8")

    def text(self, variant: Variant, file: str) -> str:
        with copies.linked(self.job.directory, self.scratch) as copy, copy.edited(variant.job.edits):
            return (copy.directory / file).read_text(encoding="utf-8")

    def test_a_copied_contract_must_have_the_findings_of_its_original(self) -> None:
        (variant,) = variants.copied(self.job, [IN_CONTRACT, IN_LIBRARY])
        twin = VAULT.replace("Vault is", "VaultV2 is").replace("Maths", "MathsV2")
        self.assertEqual(self.text(variant, "src/VaultV2.sol"), twin)
        self.assertEqual(
            variants.violations(variant, [IN_CONTRACT, IN_LIBRARY]),
            ["lost error src/VaultV2.sol:7 unit-mismatch"],
        )

    def test_a_named_file_may_bring_known_findings_of_others_but_no_new_one(self) -> None:
        _, variant = variants.narrowed(self.job, [IN_CONTRACT, ELSEWHERE], [])
        self.assertEqual(variant.job.command, Command("src", ("Vault.sol",)))
        self.assertEqual(variants.violations(variant, [IN_CONTRACT]), [])
        self.assertEqual(
            variants.violations(variant, [replace(IN_CONTRACT, level="warning"), ELSEWHERE]),
            ["lost error src/Vault.sol:7 unit-mismatch", "new warning src/Vault.sol:7 unit-mismatch"],
        )

    def test_only_names_that_are_no_evidence_are_renamed(self) -> None:
        (variant,) = variants.renamed(self.job, [IN_CONTRACT])
        neutral = VAULT.replace("audit", "step001").replace("sweep", "step000")
        self.assertEqual(self.text(variant, "src/Vault.sol"), neutral)
        self.assertIn("function step001()", self.text(variant, "src/IVault.sol"))

    def test_the_findings_of_an_added_package_are_its_own(self) -> None:
        (variant,) = variants.with_package(self.job, [IN_CONTRACT], {"Pool.sol": b"contract Pool {}"})
        self.assertEqual(self.text(variant, "src/unrelated/src/Pool.sol"), "contract Pool {}")
        in_package = replace(IN_CONTRACT, file="src/unrelated/src/Pool.sol")
        self.assertEqual(
            variants.violations(variant, [IN_CONTRACT, in_package, ELSEWHERE]),
            ["new error src/Keeper.sol:1 unit-mismatch"],
        )
