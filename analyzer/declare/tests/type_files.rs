//! Every form of line in the original's type files.

use sctype_declare::{Declarations, Formula, Model, Quantity, Scale, Type, parse_type};
use sctype_findings::{Level, Place, Rule};
use sctype_syntax::Sources;
use sctype_units::Exponent;

const SHOP: &str = "
interface IFeed { function read(address a, address b) external returns (uint, uint); function decimals() external; }
interface IERC20 { function balanceOf(address) external returns (uint); }
contract Feed { uint lastPrice; }
contract Till { IERC20 coin; uint takings; function bank(uint amount) internal {} }
contract Shop is Till {
    struct Order { address token; uint size; }
    IFeed feed;
    address[] accepted;
    mapping(address => uint) credit;
    mapping(uint => Order) orders;
    function buy(address token, uint amount) external returns (uint change) {
        if (amount > 0) { for (;;) { uint cost; } }
    }
}";

fn read(types: &str, ftypes: &str) -> Declarations {
    let files = [("Shop_types.txt", types), ("Shop_ftypes.txt", ftypes)];
    Declarations::from_texts(&files, &Sources::from_texts(&[("Shop.sol", SHOP)]))
}

fn variables(declarations: &Declarations) -> Vec<(String, Type)> {
    let entry = |variable: &sctype_declare::Variable| {
        let parts = [Some(variable.contract), variable.function, Some(variable.name), variable.field];
        (Vec::from_iter(parts.iter().flatten().map(|part| part.as_str())).join("."), variable.ty.clone())
    };
    declarations.variables.iter().map(entry).collect()
}

fn messages(declarations: &Declarations) -> Vec<&str> {
    declarations.problems.iter().map(|problem| problem.message.as_str()).collect()
}

#[track_caller]
fn assert_declares(types: &str, ftypes: &str, expected: &[(&str, Type)]) {
    let declarations = read(types, ftypes);
    assert_eq!(messages(&declarations), [""; 0]);
    assert_eq!(
        variables(&declarations),
        Vec::from_iter(expected.iter().map(|(path, ty)| (path.to_string(), ty.clone())))
    );
}

fn own_models(declarations: &Declarations) -> Vec<&Model> {
    declarations.models.iter().take_while(|model| model.place.is_some()).collect()
}

#[track_caller]
fn results(types: &str, ftypes: &str) -> Vec<Type> {
    let declarations = read(types, ftypes);
    assert_eq!(messages(&declarations), [""; 0]);
    let signature = own_models(&declarations).first().map(|model| &model.signatures[0]);
    signature.iter().flat_map(|signature| &signature.results).map(|result| result.ty.clone()).collect()
}

fn ty(notation: &str) -> Type {
    parse_type(notation).unwrap()
}

fn token(name: Option<&str>, decimals: &str) -> Type {
    let Type::Quantity(quantity) = ty(&format!("{decimals}{{?}}")) else { unreachable!() };
    Type::Token { name: name.map(Into::into), decimals: quantity.scale }
}

#[test]
fn numbers() {
    let varying = Type::Quantity(Quantity { scale: Scale::Varying, ..Quantity::default() });
    for (fields, expected) in [
        ("global:coin, -1, 6, 'u'", ty("D6{coin}")),
        ("[coin, gold], global:USD, 2", ty("D2{coin*gold/USD}")),
        ("global:coin, -1, 0", ty("D?{coin}")),
        ("-1, -1, -12", ty("D{-12}{?}")),
        ("-1, -1, 0, 18", ty("18")),
        ("buy:token, -1, u", ty("D?{token}")),
        ("-1, -1, '*'", varying.clone()),
        ("-1, -1, -404", varying),
        ("coin, -1, 6, f:50", ty("D6{coin} debt")),
    ] {
        assert_declares(&format!("[t], buy, amount, {fields}"), "", &[("Shop.buy.amount", expected)]);
    }
}

#[test]
fn lines_that_know_nothing_declare_nothing() {
    let lines =
        "[*c], Shop\n[xf], buy\nbuy\n[t], buy, cost\n[t], buy, amount, -1, -1, 0\n[ta], buy, token, 0";
    assert_declares(lines, "[t], buy, change, f:-1", &[]);
    assert_eq!(read(lines, "").count, 3);
}

#[test]
fn a_line_goes_to_the_contract_that_declares_the_name() {
    let paths = ["global, lastPrice", "buy, change", "buy, cost", "buy, takings", "bank, amount"];
    let expected = ["Feed.lastPrice", "Shop.buy.change", "Shop.buy.cost", "Till.takings", "Till.bank.amount"];
    let lines = paths.map(|path| format!("[t], {path}, -1, -1, 8")).join("\n");
    assert_declares(&lines, "", &expected.map(|path| (path, ty("D8{?}"))));
}

#[test]
fn tokens() {
    assert_declares("[ta], global, coin, 6", "", &[("Till.coin", token(Some("coin"), "D6"))]);
    assert_declares("[ta], global, gold, 8", "", &[("Shop.gold", token(Some("gold"), "D8"))]);
    assert_declares("[ta], global, accepted, 6", "", &[("Shop.accepted", token(None, "D6"))]);
    assert_declares("[ta], buy, token, 6", "", &[("Shop.buy.token", token(None, "D6"))]);
    assert_declares("[t], buy, token, global:coin", "", &[("Shop.buy.token", token(Some("coin"), "D?"))]);
}

#[test]
fn a_parameters_token_is_named_when_used_elsewhere() {
    let unit = Some(vec![(Formula::Name("buy:token".into()), Exponent::ONE)]);
    let amount = Type::Quantity(Quantity { unit, ..Quantity::default() });
    let expected = [("Shop.buy.token", token(Some("buy:token"), "D6")), ("Till.takings", amount)];
    assert_declares("[ta], buy, token, 6\n[t], global, takings, buy:token, -1, 0", "", &expected);
}

#[test]
fn fields_and_elements() {
    assert_declares(
        "[tref], credit, coin, -1, 6, 'u'\n[t], global, credit, -1, -1, 18
         [t*], buy, orders, token, global:gold, 8\n[t*], global, orders, size, gold, -1, 8, 'u'",
        "[tref], credit, 50\n[t*], buy.orders, size, f: net balance",
        &[
            ("Shop.credit", ty("D6{coin} debt")),
            ("Shop.orders.size", ty("D8{gold} net")),
            ("Shop.orders.token", token(Some("gold"), "D8")),
        ],
    );
}

#[test]
fn financial_types() {
    for (marker, word) in
        [("f:0", "raw"), ("f: reserve", "reserve"), ("f:112", "fee_factor"), ("1, -1, 9, f:11", "fee")]
    {
        assert_declares(
            "",
            &format!("[t], buy, cost, {marker}"),
            &[("Shop.buy.cost", ty(&format!("{{?}} {word}")))],
        );
    }
    let shared = [("Shop.buy.amount", ty("{?} raw")), ("Till.bank.amount", ty("{?} raw"))];
    assert_declares("[t], bank, amount", "[t], buy, amount, f:0", &shared);
}

#[test]
fn summaries() {
    let copy = "[sefa], Feed, read, 2, , {c, [global:USD], [global:coin], 8, 'u'}";
    assert_eq!(results(copy, ""), [Type::Unknown, ty("D8{USD/coin}")]);
    assert_eq!(results(copy, "[sefa], Feed, read, 2, , {f:40}"), [Type::Unknown, ty("D8{USD/coin} price")]);
    assert_eq!(results("[sefa], Feed, read, 1, {c, [global:coin], 6}", ""), [token(Some("coin"), "D6")]);
    assert_eq!(results("[sefa], Feed, read, 1, {t, 2}", ""), [Type::Formula(Formula::Argument(1))]);
    assert_eq!(results("[sefa], Feed, decimals, 1, {c, -1, -1, 0, 8}", ""), [ty("8")]);

    let unit = Some(vec![(Formula::Argument(0), Exponent::ONE), (Formula::Argument(1), -Exponent::ONE)]);
    let transfer =
        Type::Quantity(Quantity { unit, scale: Scale::Whole(Formula::Argument(0)), meaning: None });
    assert_eq!(results("[sefa], Feed, read, 1, {t, [1], [2], 1, 'u'}", ""), [transfer]);

    let declarations = read(copy, "");
    let [interface, library] = own_models(&declarations)[..] else { panic!("one model of each kind") };
    assert_ne!(interface.kind, library.kind);
    assert_eq!(interface.names, ["Feed", "?Feed"]);
    assert!(interface.signatures[0].open_ended);
}

#[test]
fn a_summary_that_says_nothing_gives_no_signature() {
    for rest in
        ["read", "read, 0", "read, 2, , {}", "read, 1, {c, -1, -1, 0, 0}", "decimals, 1, {t, -1, -1, *, u}"]
    {
        assert_eq!(results(&format!("[sefa], Feed, {rest}"), ""), [], "{rest}");
    }
}

#[test]
fn the_old_dialect() {
    let lines = "[sef], CASH, balanceOf, 1, {c, 1, -1, 0}\n[sef], FEED, read, 1, {c, [1], [-1], 8}
                 [t], global, coin, -1, -1, 0, CASH\n[t], global, takings, 1, -1, 6";
    assert_declares(lines, "", &[("Till.takings", ty("D6{coin}"))]);
    assert_eq!(results(lines, ""), [ty("D8{coin}")]);
}

#[test]
fn aliases() {
    assert!(
        read("[alias], Feed, Till", "").implementations.iter().any(|it| it.0 == "IFeed" && it.1 == "Till")
    );
}

#[test]
fn names_in_missing_sources_are_believed_if_the_code_uses_them() {
    let source = "contract Shop is Absent { function f(IFar far) external { _total += far.size(); } }";
    let lines = "[t], global, _total, -1, -1, 6\n[sefa], Far, size, 1, {c, -1, -1, 6, u}\n[t], global, _totl";
    let declarations =
        Declarations::from_texts(&[("Shop_types.txt", lines)], &Sources::from_texts(&[("a.sol", source)]));
    assert_eq!(variables(&declarations), [("Shop._total".into(), ty("D6{?}"))]);
    assert_eq!(own_models(&declarations).len(), 2);
    assert_eq!(messages(&declarations), ["`Shop` has no state variable `_totl`"]);
}

#[test]
fn a_bad_line_is_reported_and_the_rest_applies() {
    for (line, message) in [
        ("[t], bye, cost", "`Shop` has no function `bye`; the nearest name is `buy`"),
        ("[t], buy, cots", "`buy` has no variable `cots`; the nearest name is `cost`"),
        ("[t], global, taking", "`Shop` has no state variable `taking`; the nearest name is `takings`"),
        ("[t*], global, orders, sise", "`orders` has no field `sise`; the nearest name is `size`"),
        ("[tref], credits", "`Shop` has no array or mapping `credits`; the nearest name is `credit`"),
        ("[*c], Shoq", "no contract `Shoq` was read; the nearest name is `Shop`"),
        ("[sefa], Fead, read", "no type is called `Fead` or `IFead`; the nearest name is `Feed`"),
        ("[sefa], Feed, reed", "`Feed` has no function `reed`; the nearest name is `read`"),
        ("[sefa], Feed, read, 2, {}", "the count of results is 2, but the line has 1"),
        ("[sefa], Feed, read, 1, {t, 0}", "`0` is not an argument's position, from 1"),
        ("[sefa], Feed, read, 1, {c, [a, -1, 6}", "a bracket or a brace has no partner"),
        ("[T], buy, cost", "`[T]` is not a tag; the nearest name is `[t]`"),
        ("[ta], buy, token", "expected `[ta], function, variable, decimals`"),
        ("[t], buy, cost, coin, -1", "expected `[t], function, variable, numerator, denominator, scale`"),
        ("[t], buy, cost, coin, -1, six", "`six` is not a scale; write a number of decimals, `u` or `*`"),
    ] {
        let declarations = read(&format!("\n{line}\n[t], buy, amount, -1, -1, 6"), "");
        assert_eq!(messages(&declarations), [message]);
        let problem = &declarations.problems[0];
        assert_eq!((problem.rule, problem.level), (Rule::BadDeclaration, Level::Error));
        assert_eq!(problem.place, Place::Line { file: "Shop_types.txt".into(), line: 2, text: line.into() });
        assert_eq!(variables(&declarations), [("Shop.buy.amount".into(), ty("D6{?}"))]);
    }
    let declarations = read("", "[t], takings, f:0\n[t], buy, cost, f:dept");
    let unknown = "`dept` is not a financial type; the nearest name is `debt`";
    assert_eq!(messages(&declarations), ["expected `[t], function, variable, f:TYPE`", unknown]);
}

#[test]
fn untidy_text_reads_as_the_clean_file_does() {
    let untidy = "\u{feff}[t],buy ,\tamount, global: coin , -1,6, # the price, in full\r\n\r\n  # note\r\n";
    assert_declares(untidy, "[t], buy, amount, f : 0 \r\n", &[("Shop.buy.amount", ty("D6{coin} raw"))]);
}
