//! Worked examples and repairs.

use crate::{BOOK, Checked, analyze, analyze_file};

#[test]
fn a_raw_amount_in_a_normalised_book_is_shown_beside_the_function_that_does_it_right() {
    let checked = analyze(&format!(
        "{BOOK}
        function reset() external {{ uint256 cash = asset.balanceOf(msg.sender); lent = cash + cash; }}"
    ));
    let finding = checked.only();
    assert_eq!(
        finding.message,
        "`lent` holds an amount of `asset` at 18 decimals elsewhere, but `cash + cash` is an amount of `asset` at its own decimals"
    );
    assert_eq!(
        finding.notes,
        ["if `asset` has 6 decimals, `cash + cash` is 10^12 times too small; it is right only with 18"]
    );
    assert_eq!(finding.related[0].message, "`lend` uses it as an amount of `asset` at 18 decimals");
    assert_eq!(
        checked.example(),
        "if `asset` has 6 decimals and `cash` = 1000e6, `cash + cash` comes to 2000e6, \
         but at the needed scale it would be 2000e18"
    );
    checked.assert_repaired_to("lent = (cash + cash) * 1e18 / 10 ** uint256(asset.decimals());");
}

fn payment(guard: &str) -> Checked {
    analyze(&format!(
        "IERC20 asset;
        function pay(uint256 amount) external {{
            uint256 wad = amount * 10 ** (18 - asset.decimals());
            asset.transfer(msg.sender, amount);
            {guard}
            asset.transfer(msg.sender, wad / 2);
        }}"
    ))
}

#[test]
fn an_example_passes_the_tests_on_its_path() {
    assert!(payment("").example().contains("`amount` = 1000e6, `wad / 2` comes to 500e18"));
    for guard in ["require(amount > 5000 * 10 ** asset.decimals());", "if (wad < 5000e18) return;"] {
        let checked = payment(guard);
        assert!(checked.example().contains("`amount` = 1000000e6, `wad / 2` comes to 500000e18"), "{guard}");
    }
}

#[test]
fn a_path_that_no_inputs_take_gets_the_factor_alone() {
    let checked = payment("require(wad > 7 && wad < 5);");
    assert_eq!(checked.example(), "none");
    assert_eq!(
        checked.only().notes[1..],
        ["if `asset` has 6 decimals, `wad / 2` is 10^12 times too large; it is right only with 18"]
    );
}

#[test]
fn a_quotient_is_multiplied_before_it_is_divided() {
    let checked = analyze(
        "IERC20 asset;
        function idle(address pool) external view returns (uint256) {
            return 1e18 - asset.balanceOf(pool) / asset.balanceOf(address(this));
        }",
    );
    assert!(checked.example().ends_with("the right side rounds to 0"), "{}", checked.example());
    checked.assert_repaired_to("1e18 - asset.balanceOf(pool) * 1e18 / asset.balanceOf(address(this))");
}

#[test]
fn a_price_upside_down_is_worked_out_both_ways() {
    let checked = analyze_file(include_str!("../fixtures/plants/price_upside_down.sol"));
    assert_eq!(
        checked.example(),
        "if 1 `gold` is worth 2000 `silver`, `amount` = 2e18 and `price()` = 2000e18, \
         `amount * 1e18 / price()` comes to 0.001e18, but with the price the right way up it would be 4000e18"
    );
    checked.assert_repaired_to("amount * price() / 1e18");
}

#[test]
fn shares_are_told_from_assets_whichever_way_the_first_deposit_divides() {
    for formula in [
        "uint256 minted = totalShares == 0 ? amount : amount * totalShares / held;",
        "uint256 minted = amount; amount = totalShares == 0 ? minted : minted * held / totalShares;",
    ] {
        let checked = analyze(&format!(
            "uint256 totalShares; uint256 held;
            function deposit(uint256 amount) external {{ {formula} totalShares += minted; held += amount; }}
            function redeem(uint256 burnt) external {{
                totalShares -= burnt;
                held -= burnt;
            }}"
        ));
        assert!(checked.only().message.starts_with("`burnt` "), "{}", checked.only().message);
        assert_eq!(checked.code(&checked.only().place), "held -= burnt");
    }
}

#[test]
fn an_operand_gives_way_to_its_twin_only_where_that_is_in_scope() {
    let pay = |open: &str, close: &str| {
        analyze(&format!(
            "function pay() external view {{
                uint256 start0 = block.timestamp;
                {open} uint256 start1 = block.number; require(start1 > 1); {close}
                require(block.number - start0 > 1);
            }}"
        ))
    };
    pay("", "").assert_repaired_to("require(block.number - start1 > 1);");
    pay("{", "}").assert_repaired_to("require(block.timestamp - start0 > 1);");
}

#[test]
fn a_factor_too_many_is_removed() {
    for formula in ["1e18 * (1e18 - rate)", "(1e18 - rate) * 1e18"] {
        analyze(&format!(
            "function f(uint256 rate) external pure returns (uint256) {{ return rate + {formula}; }}"
        ))
        .assert_repaired_to("return rate + (1e18 - rate);");
    }
}

#[test]
fn a_count_of_digits_becomes_a_power() {
    let value = |formula: &str| {
        analyze(&format!(
            "IERC20 asset; function f(uint256 a) external view returns (uint256) {{ return {formula}; }}"
        ))
    };
    value("a / asset.decimals()").assert_repaired_to("a / 10 ** uint256(asset.decimals());");
    value("a / (10 * asset.decimals())").assert_repaired_to("a / 10 ** uint256(asset.decimals());");
}

#[test]
fn an_edit_that_moves_the_conflict_elsewhere_is_no_repair() {
    let checked = analyze(
        "IERC20 asset;
        function share(address to) external {
            uint256 part = asset.balanceOf(to) * asset.decimals();
            asset.transfer(to, part);
        }",
    );
    assert_eq!((checked.rechecks, &checked.only().repair), (1, &None));
}

#[test]
fn independent_findings_are_rechecked_together() {
    let function = |n| {
        format!(
            "\nfunction f{n}(uint256 a, uint256 b) external pure returns (uint256) {{ return 1e18 - (1e18 - a) * (1e18 - b); }}"
        )
    };
    let checked = analyze(&(0..4).map(function).collect::<String>());
    assert_eq!((checked.findings.len(), checked.rechecks), (4, 1));
    checked.assert_repaired_to("return 1e18 - (1e18 - a) * (1e18 - b) / 1e18;");
    assert_eq!(analyze(BOOK).rechecks, 0);
}
