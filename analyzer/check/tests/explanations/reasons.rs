//! Where a finding points, and what it says of the cause and of the size of the error.

use crate::{Checked, HEAD, analyze, analyze_declared};

impl Checked {
    fn assert_at(&self, code: &str) {
        assert_eq!(self.code(&self.only().place), code, "{:#?}", self.only());
    }

    fn assert_notes(&self, notes: &[&str]) {
        assert_eq!(self.only().notes, notes);
    }

    fn assert_shows(&self, code: &str, message: &str) {
        assert!(self.related().contains(&(code, message)), "{:#?}", self.related());
    }
}

fn declared(members: &str, types: &str) -> Checked {
    analyze_declared(&format!("{HEAD} contract Main {{ {members} }}"), types)
}

#[test]
fn a_time_as_a_count_of_bits_is_blamed_at_the_shift() {
    let checked = analyze(
        "uint256 idle; uint256 start;
        function rest() external { idle += block.timestamp - start; }
        function left(uint256 span) external view returns (uint256) { return span << (64 - idle); }",
    );
    checked.assert_at("span << (64 - idle)");
    checked.assert_shows("idle += block.timestamp - start", "each side is a time in seconds here");
}

#[test]
fn a_formula_that_rescales_a_total_is_blamed_before_the_sum_that_fills_it() {
    let checked = analyze(
        "uint256 sum; uint256 mean;
        function blend(uint256 old, uint256 fresh) internal pure returns (uint256) { return (old + fresh) / 2; }
        function sample(uint256 quote) external {
            mean = blend(mean, quote);
            sum += quote;
            uint256 first = sum * 1e18 / 7;
            mean = first;
        }",
    );
    checked.assert_at("mean = first");
    checked.assert_shows("uint256 first = sum * 1e18 / 7;", "`first` is computed here");
}

#[test]
fn misplaced_brackets_are_blamed_at_the_sum_and_not_at_a_factor() {
    let checked = analyze(
        "IERC20 asset;
        function curve(address a, address b) external view returns (uint256) {
            uint256 x = asset.balanceOf(a);
            uint256 y = asset.balanceOf(b);
            uint256 square = x * x;
            uint256 cross = x * y;
            uint256 other = y * y;
            return (y * square - cross) + other;
        }",
    );
    assert!(checked.code(&checked.only().place).contains("y * square - cross"), "{:#?}", checked.only());
    assert!(
        checked.only().notes[2].ends_with(
            "is too small by a factor that is an amount of `asset`, so a factor or a bracket is out of \
         place and no constant can repair it: \
         when every amount grows 10 times, the ratio of the two sides changes 10 times"
        ),
        "{:?}",
        checked.only().notes
    );
}

#[test]
fn the_call_that_forgets_to_normalise_is_blamed() {
    let checked = analyze(
        "IERC20 asset; uint256 staked;
        function least(uint256 cap, uint256 held) internal pure returns (uint256) { return cap < held ? cap : held; }
        function score(address user) external view returns (uint256) {
            uint256 wad = asset.balanceOf(user) * 10 ** (18 - asset.decimals());
            return least(staked, wad);
        }
        function estimate(address user) external view returns (uint256) {
            uint256 raw = asset.balanceOf(user);
            return least(staked, raw);
        }",
    );
    checked.assert_at("raw");
    checked.assert_shows("wad", "another call passes this for `held`, and the two disagree");
}

#[test]
fn a_helper_that_is_applied_to_both_sides_is_not_blamed() {
    let checked = analyze(
        "IERC20 token0; IERC20 token1; uint256 rate;
        function grown(uint256 amount, uint256 by) internal pure returns (uint256 result) {
            if (by == 1) result = amount; else result = amount * by / 1e18;
        }
        function both(address user) internal view returns (uint256 held, uint256 owed) {
            held = grown(token0.balanceOf(user), rate);
            owed = grown(token1.balanceOf(user), rate);
        }
        function covered(address user) external view returns (bool) {
            (uint256 held, uint256 owed) = both(user);
            return held > owed;
        }",
    );
    assert_ne!(checked.only().function, "grown");
}

#[test]
fn a_fixed_point_square_in_a_loop_is_shown_at_the_square() {
    let checked = analyze(
        "function power(uint256 rate, uint256 turns) external pure returns (uint256 base) {
            base = 1e18 - rate;
            for (uint256 i = 0; i < turns; i++) base = base * base;
        }",
    );
    checked.assert_at("base = base * base");
}

#[test]
fn a_slot_that_is_scaled_with_its_increment_gets_no_example_of_the_whole() {
    let checked = analyze(
        "uint256 pot; uint256 rate;
        function add(uint256 amount) external { pot = (pot + amount * rate) / 1e10; }",
    );
    checked.assert_notes(&["after each update, what `pot` held before is 10^10 times too small"]);
    assert_eq!(checked.example(), "none");
}

#[test]
fn the_side_that_was_rescaled_is_suspected_and_taken_apart() {
    let checked = analyze(
        "IERC20 asset; uint256 constant WAD = 1e18;
        function enough(address a, address b) external view returns (bool) {
            uint256 offered = asset.balanceOf(a) * WAD;
            return offered >= asset.balanceOf(b) && asset.balanceOf(a) + asset.balanceOf(b) > 0;
        }",
    );
    assert_eq!(checked.code(&checked.only().operands[1].place), "offered");
    checked.assert_notes(&[
        "in the formula of `offered`, `asset.balanceOf(a)` is an amount of `asset` at its own decimals and `WAD` is 10^18",
        "`offered` is 10^18 times too large",
    ]);
}

#[test]
fn a_named_result_is_followed_into_its_loop() {
    let checked = declared(
        "function total(uint256 each, uint256 rate, uint256 count) external pure returns (uint256 sum) {
            for (uint256 i = 0; i < count; i++) {
                sum += each * rate;
            }
        }",
        "'Main.total.each' = 'D18'\n'Main.total.rate' = 'D18'\n'Main.total.sum' = 'D18'",
    );
    let notes = &checked.only().notes;
    assert!(
        notes[0].ends_with("`each` is a number at 18 decimals and `rate` is a number at 18 decimals"),
        "{notes:?}"
    );
}

#[test]
fn a_small_divisor_is_read_one_way_throughout() {
    let checked = analyze_declared(
        "import {AggregatorV3Interface} from 'absent.sol';
        contract Main {
            AggregatorV3Interface feed;
            function price() external view returns (int256) {
                (, int256 answer,,,) = feed.latestRoundData();
                return answer / 100;
            }
        }",
        "'Main.price' = 'D6'",
    );
    assert!(checked.only().message.ends_with("only if `feed` has 8 decimals"), "{}", checked.only().message);
    assert!(checked.only().notes[1].ends_with("10^10 times too large; it is right only with 8"));
    assert!(
        checked.example().ends_with("comes to 2e16, but at the needed scale it would be about 2e6"),
        "{}",
        checked.example()
    );
}

#[test]
fn two_paths_that_disagree_are_both_shown() {
    let checked = analyze(
        "function weigh(uint256 a, uint256 b, uint256 rate) external pure returns (uint256) {
            uint256 rest = 1e18 - rate;
            if (rest < 5) return 1e18 * a * b;
            return rest * a * b / 1e18;
        }",
    );
    assert!(checked.only().notes.iter().any(|note| note.contains("the slip may be on either")));
    assert!(checked.related()[0].1.starts_with("another path gives"), "{:?}", checked.related());
}

#[test]
fn a_clash_of_financial_types_shows_their_declarations_and_its_cost() {
    let checked = declared(
        "uint256 equity; function charge(uint256 cut) external { equity += cut; }",
        "'Main.equity' = 'holding'\n'Main.charge.cut' = 'fee'",
    );
    assert_eq!(checked.only().message, "a holding cannot be increased by a fee");
    checked.assert_shows("'Main.equity' = 'holding'", "declared as a holding");
    checked.assert_shows("'Main.charge.cut' = 'fee'", "declared as a fee");
    assert!(checked.only().notes[0].ends_with("too large by twice `cut`"));

    let checked = declared(
        "function book(uint256 lent) internal {} function repay(uint256 paid) external { book(paid); }",
        "'Main.book.lent' = 'principal'\n'Main.repay.paid' = 'accrued'",
    );
    checked.assert_shows("'Main.repay.paid' = 'accrued'", "declared as an accrued balance");
    checked.assert_notes(&["nothing takes the interest off on the way, so `paid` is too large by the part of the interest that it holds"]);
}

#[test]
fn a_count_of_digits_gives_the_size_of_its_error() {
    for (formula, used, size) in [
        ("a * asset.decimals()", 18.0, "small"),
        ("a / asset.decimals()", 18.0, "large"),
        ("10 * asset.decimals()", 180.0, "small"),
    ] {
        let checked = analyze(&format!(
            "IERC20 asset; function f(uint256 a) external view returns (uint256) {{ return {formula}; }}"
        ));
        let factor = format!("{:.1e}", 1e18 / used).replace('e', " × 10^");
        assert!(checked.only().notes[0].ends_with(&format!("about {factor} times too {size}")), "{formula}");
    }
}

#[test]
fn the_decimals_of_another_calls_token_are_named_so() {
    let checked = analyze(
        "uint256 unit;
        function list(IERC20 token) external { unit = 10 ** token.decimals(); }
        function pay(IERC20 token, uint256 amount) external {
            token.transfer(msg.sender, amount);
            require(amount * 1e18 / unit < amount * 1e18 / 10 ** token.decimals());
        }",
    );
    let message = &checked.findings[0].message;
    assert!(message.contains("10^decimals(token of another call) / 10^decimals(token)"), "{message}");
}
