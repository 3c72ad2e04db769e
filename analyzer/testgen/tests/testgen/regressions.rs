//! Faults that generated projects once hid, written out so that they outlive changes to the generator.

use sctype_testgen::{Fault, File, Project};

use crate::laws::exactly;

const COMMON: &str = include_str!("../../contracts/Common.sol");
const LENDER: (&str, &str) = ("LenderBase", include_str!("../../contracts/LenderBase.sol"));
const BANK: (&str, &str) = ("BankBase", include_str!("../../contracts/BankBase.sol"));
const STRATEGY: (&str, &str) = ("StrategyBase", include_str!("../../contracts/StrategyBase.sol"));

/// An heir of a base contract, with one function.
#[track_caller]
fn assert_found((base, source): (&str, &str), fault: Fault, body: &str) {
    let heir = format!(
        "import \"./{base}.sol\";
        contract Heir is {base} {{
            function step(address tokenA, address tokenB, uint256 amount) external {{
                {body}
            }}
        }}"
    );
    let file = |stem: &str, text: &str| File { name: format!("{stem}.sol"), text: text.to_owned() };
    let project = Project { files: vec![file("Common", COMMON), file(base, source), file("Heir", &heir)] };
    assert_eq!(exactly(&project, Some(fault)), Ok(()));
}

#[test]
fn a_conversion_in_a_base_contract_rules_out_a_peg() {
    for body in [
        "/* fault */ stable.transfer(owner, positions[owner].borrowed + collateral.balanceOf(address(this)));",
        "/* fault */ positions[owner].pledged = totalPledged + stable.balanceOf(address(this));",
    ] {
        assert_found(LENDER, Fault::MixedUnits, body);
    }
    for body in [
        "/* fault */ collateral.transfer(msg.sender, buys(totalPledged));",
        "/* fault */ positions[owner].pledged = buys(collateral.balanceOf(address(this)));",
    ] {
        assert_found(LENDER, Fault::WrongConversion, body);
    }
}

#[test]
fn a_table_of_prices_is_learnt_from_one_right_use() {
    for body in [
        "/* fault */ balances[tokenB][owner] = quote(tokenA, tokenB, totals[tokenB]);",
        "/* fault */ balances[tokenA][owner] = balances[tokenA][msg.sender] * prices[tokenB] / prices[tokenA];",
    ] {
        assert_found(BANK, Fault::WrongConversion, body);
    }
}

#[test]
fn a_store_that_is_overwritten_unread_is_still_checked() {
    let body = "/* fault */ stakes[owner] = staked * ratio;
        stakes[owner] = staked;";
    assert_found(STRATEGY, Fault::DroppedScale, body);
}
