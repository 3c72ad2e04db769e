//! The tokens and the rates that the picture of units is drawn from.

use sctype_check::{Detail, check_in_detail};
use sctype_declare::Declarations;
use sctype_ir::Program;
use sctype_syntax::Sources;

/// The tokens' names, and each rate as `from -> to: numbers`.
fn picture(text: &str) -> (Vec<String>, Vec<String>) {
    let sources = Sources::from_texts(&[("A.sol", text)]);
    let program = Program::build(&sources);
    let typing =
        check_in_detail(&program, &Declarations::from_texts(&[], &sources), &Detail::Types, None).typing;
    let rates = typing.rates.iter().map(|rate| {
        let names: Vec<_> = rate.mentions.iter().map(|&index| typing.mentions[index].name.as_str()).collect();
        format!("{} -> {}: {}", rate.from, rate.to, names.join(" "))
    });
    (typing.units.iter().map(|unit| unit.name.clone()).collect(), rates.collect())
}

#[test]
fn only_a_rate_between_two_known_tokens_is_drawn() {
    let (tokens, rates) = picture(
        "contract Market {
            IERC20 cash; IERC20 bond; IOracle oracle;
            function trade(uint paid, uint bought) external {
                cash.transferFrom(msg.sender, address(this), paid);
                bond.transfer(msg.sender, bought);
                uint price = paid * 1e18 / bought;
                uint bondsPerCash = bought * 1e18 / paid;
                uint collateralRatio = paid * 1e18 / bought;
                uint feeRate = paid * 1e18 / bought;
                uint flowRate = paid / block.timestamp;
                uint outsidePrice = oracle.read();
            }
        }",
    );
    assert_eq!(tokens, ["bond", "cash"]);
    assert_eq!(rates, ["bond -> cash: price", "cash -> bond: bondsPerCash"]);
}

#[test]
fn the_paths_to_one_token_share_a_short_name() {
    let (tokens, _) = picture(
        "interface IGold {}
        contract GoldV2 is IGold, ERC20 { function f(uint made) external { _mint(msg.sender, made); } }
        contract A {
            IERC20 usdc; IERC20 gold;
            function f(uint a, uint b) external {
                usdc.transfer(msg.sender, a);
                gold.transfer(msg.sender, b);
            }
        }
        contract B {
            address _usdcAddress; IPool pool;
            function f(uint a) external { IERC20(_usdcAddress).transfer(msg.sender, a); }
            function g(uint a) external { IERC20(pool.manager().usdc()).transfer(msg.sender, a); }
            function h(IERC20 chosen, uint a) external { chosen.transfer(msg.sender, a); }
        }",
    );
    assert_eq!(tokens, ["gold", "usdc"]);
}

#[test]
fn a_name_that_says_nothing_keeps_its_contract() {
    let body = "{ IERC20 token; function f(uint a) external { token.transfer(msg.sender, a); } }";
    assert_eq!(picture(&format!("contract A {body} contract B {body}")).0, ["A.token", "B.token"]);
}
