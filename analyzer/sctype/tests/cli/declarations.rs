//! sctype.toml and `sctype infer`.

use std::{collections::BTreeSet, fs};

use serde_json::Value;

use crate::run::{AUCTION, BROKEN, Finished, project, sctype};

const GUIDE: &str = include_str!("../../../../docs/guide.md");
const SCHEMA: &str = include_str!("../../../../docs/sctype.schema.json");

const TILL: &str = "contract Till {
    IERC20 token;
    mapping(address => uint) paid;
    uint feeBps;
    function pay(uint amount) external {
        token.transferFrom(msg.sender, address(this), amount);
        paid[msg.sender] += amount;
    }
}";

#[test]
fn the_guide_runs_as_written() {
    let directory = project(&[]);
    let [source, config] = ["Vault.sol", "sctype.toml"].map(|name| directory.path().join(name));
    let read = |path| fs::read_to_string(path).unwrap();
    for block in GUIDE.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("solidity", text) => fs::write(&source, text).unwrap(),
            ("toml", text) => fs::write(&config, read(&config) + text).unwrap(),
            ("diff", text) => {
                let (old, new) = text[1..].trim_end().split_once("\n+").unwrap();
                fs::write(&source, read(&source).replace(old, new)).unwrap();
            }
            (_, session) => {
                for (command, shown) in session.split("$ ").skip(1).filter_map(|step| step.split_once('\n')) {
                    let printed = match &Vec::from_iter(command.split(' '))[..] {
                        ["cat", _] => read(&config),
                        words => sctype(directory.path(), &words[1..]).stdout,
                    };
                    assert_eq!(printed, shown, "{command}");
                }
            }
        }
    }
}

#[test]
fn the_file_is_found_from_below_and_sets_paths_and_levels() {
    let config = "version = 1\npaths.exclude = ['src/old']\nrules.unit-mismatch = 'warning'";
    let directory =
        project(&[("sctype.toml", config), ("src/Auction.sol", AUCTION), ("src/old/Broken.sol", BROKEN)]);
    let run = sctype(&directory.path().join("src"), &["--format", "json"]);
    assert_eq!((run.code, run.each("level")), (0, vec!["warning".into()]));
}

#[test]
fn a_contract_that_this_run_does_not_read_may_be_declared() {
    let config = "version = 1\n[types]\nTill.paid = '{token}'\nTil.paid = '{token}'";
    let directory =
        project(&[("sctype.toml", config), ("a/Till.sol", TILL), ("b/Empty.sol", "contract Empty {}")]);
    assert_eq!(sctype(directory.path(), &["--format", "json", "b"]).each("line"), [4]);
}

#[test]
fn writing_a_draft_keeps_every_line_and_repeats_none() {
    let config = "version = 1\n[types] # mine\n\"Till.paid\" = \"{token} gross\"\n[rules]\n";
    let directory = project(&[("sctype.toml", config), ("Till.sol", TILL)]);
    let [first, second] = [(); 2].map(|()| {
        assert_eq!(sctype(directory.path(), &["infer", "--write"]).code, 0);
        fs::read_to_string(directory.path().join("sctype.toml")).unwrap()
    });
    assert_eq!(first, second);
    assert!(config.lines().all(|line| first.lines().any(|own| own == line)), "{first}");
    assert!(
        first.contains("\n\"Till.pay.amount\" = \"{token}") && first.contains("\n# \"Till.token\" = "),
        "{first}"
    );
    assert_eq!(sctype(directory.path(), &[]).code, 0);
}

#[test]
fn a_draft_carries_type_files_over() {
    let files = [("Till.sol", TILL), ("Till_ftypes.txt", "[t], global, paid, f:11")];
    let draft = sctype(project(&files).path(), &["infer"]).stdout;
    assert!(draft.contains("type files.\n\"Till.paid\" = \"{?} fee\""), "{draft}");
}

#[test]
fn the_schema_and_the_reader_know_the_same_keys_and_rules() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    let rules = Vec::from_iter(sctype::findings::Rule::ALL.iter().map(|rule| rule.name()));
    assert_eq!(schema["properties"]["rules"]["propertyNames"]["enum"], Value::from(rules));
    let keys = schema["properties"].as_object().unwrap().iter().filter(|key| key.0 != "version");
    let empty = |ty: &Value| match ty.as_str() {
        Some("object") => "{}",
        Some("integer") => "18",
        _ => "[]",
    };
    let config: String = keys.map(|(key, it)| format!("{key} = {}\n", empty(&it["type"]))).collect();
    let directory = project(&[("sctype.toml", &format!("version = 1\n{config}")), ("Till.sol", TILL)]);
    assert_eq!(sctype(directory.path(), &[]).code, 0);
}

/// The status of each declaration, by its key.
fn statuses(config: &str, source: &str) -> Vec<String> {
    let directory = project(&[("sctype.toml", &format!("version = 1\n{config}")), ("A.sol", source)]);
    let report = sctype(directory.path(), &["--format", "json"]).json();
    let describe = |it: &Value| format!("{} {}", it["key"].as_str().unwrap(), it["status"].as_str().unwrap());
    report["declarations"].as_array().unwrap().iter().map(describe).collect()
}

const SHOP: &str = "contract Shop {
    IERC20 cash; IERC20 gold; IERC20 spare; AggregatorV3Interface feed; AggregatorV3Interface idle;
    uint takings; uint stock; uint bonus; uint dead; uint opened;
    function sell(uint paid, uint extra) external {
        cash.transferFrom(msg.sender, address(this), paid);
        takings += paid;
        stock -= paid;
        bonus = extra;
        opened = block.timestamp;
        require(address(idle) != address(0));
    }
    function ship() external { gold.transfer(msg.sender, stock); }
    function price() external view returns (uint) {
        (, int answer,,,) = feed.latestRoundData();
        return uint(answer) * 1e10;
    }
}";

#[test]
fn each_declaration_has_its_effect() {
    let config = "pegs = [['SPARE', 'USD']]
        [tokens]
        SPARE = { at = 'Shop.spare' }
        [types]
        Shop.takings = '{cash}'
        Shop.bonus = 'D18{USD}'
        Shop.dead = '{cash}'
        Shop.opened = '{blocks}'
        Shop.feed = 'D8{USD/gold}'
        Shop.idle = 'D8{USD/gold}'
        Shop.price = 'D18{USD/gold}'
        Shop.misspelt = '{cash}'";
    let expected = [
        "SPARE = USD unused",
        "SPARE unused",
        "Shop.takings confirmed",
        "Shop.bonus assumed",
        "Shop.dead unused",
        "Shop.opened contradicted",
        "Shop.feed confirmed",
        "Shop.idle unused",
        "Shop.price confirmed",
    ];
    assert_eq!(statuses(config, SHOP), expected);
}

#[test]
fn only_what_a_finding_needs_is_contradicted() {
    let source = "contract Sale {
        IERC20 cash; uint takings; uint price;
        function pay(uint amount) external { cash.transferFrom(msg.sender, address(this), amount); takings += amount; }
        function worth() external view returns (uint) { return takings * price; }
    }";
    let config = "[types]\nSale.takings = '{cash}'\nSale.price = '1e18*{USD/cash}'\nSale.worth = '{USD}'";
    let expected = ["Sale.takings confirmed", "Sale.price contradicted", "Sale.worth contradicted"];
    assert_eq!(statuses(config, source), expected);
}

#[test]
fn only_what_the_code_tests_in_full_is_confirmed() {
    let source = "interface IBase { function rate() external view returns (uint); }
    interface IHeir is IBase { function rate() external view returns (uint); }
    contract Safe {
        IERC20 coin; uint part;
        function sweep() external { coin.transfer(msg.sender, coin.balanceOf(address(this))); }
        function wide() external view returns (uint) { return part * 1e9; }
    }";
    let config = "[tokens]\nCOIN = { at = 'Safe.coin', decimals = 6 }
        [types]
        IBase.rate = 'D18{1}'
        IHeir.rate = 'D18{1}'
        Safe.part = 'D18{?}'
        Safe.wide = 'D27{USD}'";
    let expected = [
        "COIN assumed",
        "IBase.rate assumed",
        "IHeir.rate assumed",
        "Safe.part confirmed",
        "Safe.wide assumed",
    ];
    assert_eq!(statuses(config, source), expected);
}

#[test]
fn the_worksheet_calls_a_token_by_its_declared_name_or_its_variable() {
    let source = "contract Till {
        IRegistry registry; IERC20 cash; IERC20 gold; uint paid; uint sold;
        function connect() external { cash = registry.market().cash(); gold = registry.market().goods(); }
        function pay(uint amount) external { cash.transferFrom(msg.sender, address(this), amount); paid += amount; }
        function sell(uint amount) external { gold.transferFrom(msg.sender, address(this), amount); sold += amount; }
    }";
    let config = "version = 1\n[tokens]\nUSDC = { at = 'Till.cash' }";
    let sheet = sctype(project(&[("sctype.toml", config), ("A.sol", source)]).path(), &["infer"]).stdout;
    assert!(
        sheet.contains("\"Till.paid\" = \"{USDC}") && sheet.contains("\"Till.sold\" = \"{gold}"),
        "{sheet}"
    );
}

#[test]
fn the_summary_counts_effects_and_the_list_names_them() {
    let config = "version = 1\n[types]\nTill.paid = '{token}'\nTill.feeBps = 'BPS{1}'";
    let directory = project(&[("sctype.toml", config), ("Till.sol", TILL)]);
    let text = sctype(directory.path(), &["--list-declarations"]).stdout;
    let list = "sctype.toml:3:1: confirmed: Till.paid (2 operations)\n\
                sctype.toml:4:1: unused: Till.feeBps (0 operations)\n";
    assert!(text.starts_with(list), "{text}");
    assert!(text.contains("\nDeclarations: 1 confirmed, 1 unused; see `--list-declarations`\n"), "{text}");
}

#[test]
fn coverage_rises_with_a_useful_declaration_and_not_with_an_inert_one() {
    let source = "contract Purse {
        IERC20 token; uint last; uint dead;
        function pay(uint amount) external { token.transfer(msg.sender, amount); last = amount; }
        function seen() external view returns (uint) { return last; }
    }";
    let counts =
        ["", "Purse.dead = '{token}'", "Purse.last = '{token}'", "Purse.seen = '{token}'"].map(|line| {
            let directory =
                project(&[("sctype.toml", &format!("version = 1\n[types]\n{line}")), ("A.sol", source)]);
            let summary = &sctype(directory.path(), &["--format", "json"]).json()["summary"];
            [&summary["checked"], &summary["operations"]].map(|count| count.as_u64().unwrap())
        });
    assert_eq!(counts, [[0, 3], [0, 3], [2, 3], [3, 3]]);
}

#[test]
fn a_project_adds_words_or_turns_names_off() {
    let source = "contract Loan { uint tenor; uint deadline;\nuint rate; // in pips
        function set(uint a, uint b, uint c) external { tenor = a; deadline = b; rate = c; } }";
    let types = |config: &str| {
        let directory = project(&[("sctype.toml", &format!("version = 1\n{config}")), ("A.sol", source)]);
        let shown = sctype(directory.path(), &["show", "A.sol", "--format", "json"]).json();
        [0, 1, 2].map(|at| shown["types"][at]["type"].as_str().unwrap().to_owned())
    };
    let is_time = |types: [String; 3]| types.map(|ty| ty.contains("seconds"));
    assert_eq!(is_time(types("")), [false, true, false]);
    assert_eq!(is_time(types("names.words.Tenor = 'duration'")), [true, true, false]);
    assert_eq!(is_time(types("[names]\nread = false\nwords.tenor = 'duration'")), [false; 3]);
    assert!(types("names.phrases.'in pips' = 'fraction D6'")[2].starts_with("D6{"));
}

#[test]
fn a_bad_word_is_refused_with_the_valid_forms() {
    let config =
        "version = 1\n[names]\nread = 'no'\nwords.tenor = 'durations'\nwords.pips = 'D4 D6'\nwords.'' = 'D4'";
    let run = sctype(project(&[("sctype.toml", config), ("A.sol", TILL)]).path(), &["--format", "json"]);
    assert_eq!(run.each("line"), [3, 4, 5, 6]);
    assert!(run.each("message")[1].as_str().unwrap().contains("`duration`"), "{}", run.stdout);
}

const LENDER: &str = "interface IOracle {
    /// @return The price in USD, with 8 decimals
    function price(address token) external view returns (uint);
}
library Maths { function least(uint a, uint b) internal pure returns (uint) { return a < b ? a : b; } }
contract Lender {
    IERC20 usdc; IOracle oracle; IRates rates; AggregatorV3Interface feed;
    uint cap; // scaled by 1e18
    uint feeBps; uint nextId; uint loanCount; uint floor;
    mapping(uint => uint) loans;
    function lend(uint id, uint amount, uint count) external {
        require(id < nextId && count < loanCount);
        usdc.transfer(msg.sender, amount);
        loans[id] += amount;
        require(Maths.least(amount * oracle.price(address(usdc)), 5) < cap);
        require(rates.current(id) * feeBps > floor);
    }
    function spot() external view returns (int answer) { (, answer,,,) = feed.latestRoundData(); }
}";

#[test]
fn the_worksheet_asks_about_tokens_feeds_calls_and_storage_only() {
    let sheet = sctype(project(&[("A.sol", LENDER)]).path(), &["infer", "--format", "json"]).json();
    let questions = sheet["questions"].as_array().unwrap();
    let text = |it: &Value, field: &str| it[field].as_str().unwrap().to_owned();
    let mut asked = Vec::from_iter(
        questions.iter().map(|it| ["kind", "key", "guess"].map(|field| text(it, field)).join(" ")),
    );
    asked.sort();
    let expected = [
        "call IOracle.price.return D8{USD/token}",
        "call IRates.current.return D?{?}",
        "feed Lender.feed D?{?}",
        "storage Lender.cap D18{?}",
        "storage Lender.feeBps BPS{1} fee_rate",
        "storage Lender.floor D?{?}",
        "token Lender.usdc D6",
    ];
    assert_eq!(asked, expected);
    let cap = questions.iter().find(|it| it["key"] == "Lender.cap").unwrap();
    assert_eq!(
        (&cap["line"], &cap["comment"], &cap["uses"][0]["line"]),
        (&8.into(), &"scaled by 1e18".into(), &15.into())
    );
    assert_eq!(cap["names"][0], "usdc");
}

#[test]
fn the_worksheet_asks_about_cached_decimals_and_rescaling_and_guesses_only_with_grounds() {
    let source = "contract Pair {
        IERC20 coin0; IERC20 coin1; IERC20 reward;
        /// Answers in USD
        AggregatorV3Interface usdFeed;
        uint8 decimals0; uint8 decimals1;
        uint24 firstPayment;
        constructor() { decimals0 = coin0.decimals(); decimals1 = coin0.decimals(); }
        function widen(uint value) external pure returns (uint) { return value * 1e12; }
        function getPrice() external view returns (int) {
            (, int answer,,,) = usdFeed.latestRoundData();
            return answer;
        }
        function pay(uint24 id, uint amount) external {
            require(id != firstPayment);
            reward.transfer(msg.sender, amount);
        }
    }";
    let sheet = sctype(project(&[("A.sol", source)]).path(), &["infer", "--format", "json"]).json();
    let questions = sheet["questions"].as_array().unwrap();
    let guess =
        |key: &str| questions.iter().find(|it| it["key"] == key).map(|it| it["guess"].as_str().unwrap());
    assert_eq!(guess("Pair.decimals1"), Some("decimals(coin1)"), "{sheet}");
    assert_eq!(guess("Pair.usdFeed"), Some("D8"), "{sheet}");
    for key in ["Pair.widen.return", "Pair.getPrice.return", "Pair.reward"] {
        assert_eq!(guess(key), Some("D?{?}"), "{key}: {sheet}");
    }
    assert_eq!(guess("Pair.firstPayment"), None);
}

#[test]
fn every_guess_loads_and_an_answered_question_is_not_asked_again() {
    let directory = project(&[("A.sol", LENDER)]);
    let sheet = sctype(directory.path(), &["infer", "--questions"]).stdout;
    assert!(!sheet.contains("Inferred"), "{sheet}");
    fs::write(directory.path().join("sctype.toml"), sheet.replace("\n# \"", "\n\"")).unwrap();
    let run = sctype(directory.path(), &["--format", "json"]);
    assert!(!run.each("rule").contains(&"bad-declaration".into()), "{}", run.stdout);
    let answered =
        Vec::from_iter(run.json()["declarations"].as_array().unwrap().iter().map(|it| it["key"].clone()));
    assert_eq!(answered.len(), 7);
    let again = sctype(directory.path(), &["infer", "--format", "json"]).json();
    assert!(
        again["questions"].as_array().unwrap().iter().all(|it| !answered.contains(&it["key"])),
        "{again}"
    );
}

#[test]
fn a_type_that_would_expose_a_bug_is_a_lead() {
    let source = "contract Sale {
        IERC20 weth; uint taken;
        function put(uint amount) external { weth.transferFrom(msg.sender, address(this), amount); taken += amount; }
        function pull() external { require(taken < weth.balanceOf(address(this)) * 1e18 / 10 ** weth.decimals()); }
    }";
    let directory = project(&[("A.sol", source)]);
    let sheet = sctype(directory.path(), &["infer", "--format", "json"]).json();
    assert_eq!(sheet["leads"][0]["line"], 3, "{sheet}");
    assert!(sheet["inferred"].as_array().unwrap().iter().all(|it| it["key"] != sheet["leads"][0]["key"]));
    let text = sctype(directory.path(), &["infer"]).stdout;
    assert!(text.find("# Leads").unwrap() < text.find("# Questions").unwrap(), "{text}");
}

#[test]
fn a_conflict_costs_the_types_that_are_tied_to_it_and_no_others() {
    let link = |at: u32| {
        format!(
            "contract Link{at} is Link{0} {{ uint taken{at}; function roll{at}() external {{ taken{at} = taken{0}; }} }}\n",
            at - 1
        )
    };
    let source = format!(
        "contract Link0 {{
            IERC20 weth; uint taken0;
            function put(uint amount) external {{ weth.transferFrom(msg.sender, address(this), amount); taken0 += amount; }}
        }}
        {}
        contract Sale is Link20 {{
            function pull() external {{ require(taken20 < weth.balanceOf(address(this)) * 1e18 / 10 ** weth.decimals()); }}
        }}
        contract Tips {{
            IERC20 weth; uint given;
            function tip(uint amount) external {{ weth.transferFrom(msg.sender, address(this), amount); given += amount; }}
        }}",
        String::from_iter((1..=20).map(link))
    );
    let directory = project(&[("A.sol", &source)]);
    let sheet = sctype(directory.path(), &["infer", "--format", "json"]).json();
    let kept = Vec::from_iter(sheet["inferred"].as_array().unwrap().iter().map(|it| it["key"].clone()));
    assert_eq!(kept, ["Tips.given", "Tips.tip.amount"]);

    let brief = sctype(directory.path(), &["infer", "--questions", "--format", "json"]).json();
    assert!(sheet["leads"][0].is_object(), "{sheet}");
    assert_eq!((&brief["leads"], &brief["questions"]), (&sheet["leads"], &sheet["questions"]));
}

/// The fixtures' faulty programs are the hardest case: their inferred types include the bugs'.
#[test]
fn declaring_the_inferred_types_adds_no_finding_and_loses_none() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../check/tests/fixtures/plants");
    let mut in_force = 0;
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let directory = project(&[("A.sol", &fs::read_to_string(&file).unwrap())]);
        let check = || sctype(directory.path(), &["--format", "json"]);
        let before = check();
        sctype(directory.path(), &["infer", "--write"]);
        let after = check();
        let places = |run: &Finished| {
            let all = run.each("line").into_iter().zip(run.each("level"));
            BTreeSet::from_iter(all.map(|(line, level)| format!("{line} {level}")))
        };
        assert_eq!(places(&before), places(&after), "{}", file.display());
        in_force += after.json()["declarations"].as_array().unwrap().len();
    }
    assert!(in_force > 10, "{in_force}");
}

#[test]
fn a_bad_holder_or_key_is_refused_with_the_valid_form() {
    let config = "version = 1
        [tokens]
        A = { at = '0x12' }
        B = { at = 'Till.wraped()' }
        C = { at = 'Till.token', stores = 'scaled' }
        [types]
        'Till.paid[who].amount' = '{token}'
        'Till.feeBps' = '18 decimals'
        'Till.paid' = '{token}'";
    let run = sctype(project(&[("sctype.toml", config), ("A.sol", TILL)]).path(), &["--format", "json"]);
    let forms = ["40 digits", "`wraped()`", "at = [", "no field `amount`", "`D18{USD/asset}`"];
    assert_eq!(run.each("line"), [3, 4, 5, 7, 8]);
    for (message, form) in run.each("message").iter().zip(forms) {
        assert!(message.as_str().unwrap().contains(form), "{message}");
    }
    assert!(run.json()["declarations"].as_array().unwrap().iter().any(|it| it["key"] == "Till.paid"));
}

#[test]
fn a_message_calls_a_pegged_unit_by_its_own_name() {
    let config = "version = 1\npegs = [['DAI', 'USD']]\n[tokens]\nDAI = {}\nGOLD = {}
        [types]\nA.limit = 'D18{USD}'\nA.held = 'D18{GOLD}'";
    let source =
        "contract A { uint limit; uint held; function f() external view { require(held < limit); } }";
    let run = sctype(project(&[("sctype.toml", config), ("A.sol", source)]).path(), &["--format", "json"]);
    assert!(run.each("message")[0].as_str().unwrap().ends_with("is an amount of `USD`"), "{}", run.stdout);
}

#[test]
fn the_list_goes_with_the_short_format_and_not_with_json() {
    let config = "version = 1\n[types]\nTill.paid = '{token}'";
    let directory = project(&[("sctype.toml", config), ("Till.sol", TILL)]);
    let run = |format| sctype(directory.path(), &["--list-declarations", "--format", format]);
    assert!(run("short").stdout.starts_with("sctype.toml:3:1: confirmed: Till.paid"));
    assert_eq!((run("short").code, run("json").code), (0, 2));
}

#[test]
fn a_refusal_says_how_to_write_what_was_meant() {
    let source = "contract Safe is ERC20 {
        struct Terms { IERC20 coin; }
        struct Account { uint owed; mapping(address => Debt) debts; }
        struct Debt { uint amount; }
        mapping(address => Account) accounts;
        IERC20 token; uint factor; uint seen; bool isOpen;
        function f(Remote.Tick memory tick) external {}
    }";
    let cases = [
        ("[types]\nSafe.factor = '10^decimals(token)'", "`D{18 - decimals(token)}{1}`"),
        ("[types]\nSafe.factor = '10**decimals(token)'", "`D{decimals(a)}{a/b}`"),
        ("[types]\nSafe.factor = 'D?{?/token}'", "make up a name in `units`"),
        ("[types]\nSafe.seen = '{milliseconds}'", "`D3{seconds}`"),
        ("[types]\nSafe.seen = 'D18{1/year}'", "`{years}`"),
        ("[types]\nSafe.seen = '{seconds} timestamp'", "`{seconds}` alone"),
        ("[types]\nSafe.isOpen = 'D18{USD}'", "an integer or a `bytes32`"),
        ("[types]\nSafe.decimals = 'decimals(token)'", "`decimals = \"USDC\"`"),
        ("[types]\nAccount.owed = '{coin}'", "`coin = { at = [\"Terms.coin\"] }`"),
        ("[types]\nTick.price = 'D8{USD}'", "struct(price: D8{USD})"),
        ("[types]\n'Safe.accounts[who].debts[t]' = '{t}'", "as in `.amount`"),
        ("[tokens]\nT = { decimals = 'USDC' }", "no token above"),
    ];
    for (line, form) in cases {
        let directory = project(&[("sctype.toml", &format!("version = 1\n{line}")), ("A.sol", source)]);
        let run = sctype(directory.path(), &["--format", "short"]);
        assert!(run.code == 1 && run.stdout.contains(form), "{line}: {}", run.stdout);
    }
}

#[test]
fn the_worksheet_asks_what_a_formula_is_meant_to_give_and_not_about_ids() {
    let source = "contract Fund {
        IERC20 token; AggregatorV3Interface sequencerFeed;
        uint[] depositQueue; uint initCodeHash; uint pageSize;
        mapping(uint => uint) loans;
        /// @return The part that is lent, in basis points
        function usage(address pool) external view returns (uint) {
            return token.balanceOf(pool) * 100 / token.totalSupply();
        }
        function first() external view returns (uint) { return loans[depositQueue[0]]; }
        function set(uint id, uint hash, uint size) external {
            depositQueue.push(id);
            initCodeHash = hash;
            require(size < pageSize);
            (, int down,,,) = sequencerFeed.latestRoundData();
            require(down < int(size));
        }
    }";
    let sheet = sctype(project(&[("A.sol", source)]).path(), &["infer", "--format", "json"]).json();
    let questions = sheet["questions"].as_array().unwrap();
    let first = ["key", "guess"].map(|field| questions[0][field].as_str().unwrap());
    assert_eq!(first, ["Fund.usage.return", "BPS{1}"]);
    assert_eq!(questions[0]["uses"][0]["line"], 7);
    for word in ["Queue", "Hash", "page", "sequencer"] {
        assert!(questions.iter().all(|it| !it["key"].as_str().unwrap().contains(word)), "{sheet}");
    }
}

#[test]
fn a_type_that_its_name_belies_is_no_lead() {
    let source = "contract Knobs {
        IERC20 token; uint until; uint fund;
        function set(bool isTime, uint data) external { if (isTime) until = block.timestamp + data; else fund = data; }
        function pay() external { token.transfer(msg.sender, fund); }
    }";
    let sheet = sctype(project(&[("A.sol", source)]).path(), &["infer", "--format", "json"]).json();
    assert_eq!(sheet["leads"], Value::Array(Vec::new()));
}

#[test]
fn a_type_may_name_the_function_that_it_is_declared_on() {
    let source = "contract A { IERC20 a; function coin(uint n) public view returns (IERC20) { return a; } }";
    assert_eq!(statuses("types.A.coin.n = '{coin(n)}'", source).len(), 1);
}

#[test]
fn a_warning_that_rests_on_a_name_contradicts_nothing() {
    let source = "contract A { uint cut; function set(uint cutBps) external { cut = cutBps; } }";
    assert_eq!(statuses("types.A.cut = 'D18{1}'", source), ["A.cut assumed"]);
}

#[test]
fn why_names_the_heir_and_says_that_the_declaration_decides() {
    let source = "contract Base { IERC20 coin;
        function own(uint wad) public pure virtual returns (uint) { return wad; } }
        contract Stable is Base {}
        contract Bitcoin is Base {}";
    let types = "[types]\n'Base.own.wad' = 'D18{coin}'\n'Base.own' = '{coin}'\n";
    let why = |tokens: &str| {
        let config = format!("version = 1\n{tokens}{types}");
        sctype(project(&[("sctype.toml", &config), ("A.sol", source)]).path(), &["why", "A.sol:2"]).stdout
    };
    let named = why("tokens.WBTC = { at = ['Bitcoin.coin'], decimals = 8 }\n");
    assert!(named.contains("this arises in `Bitcoin`, which inherits `own`"), "{named}");

    let source = "contract A { IERC20 coin; uint k;
        function f() external { k /= 1e18 / 10 ** coin.decimals(); } }";
    let config = "version = 1\n[types]\n'A.k' = 'D18{coin}'\n";
    let forced =
        sctype(project(&[("sctype.toml", config), ("A.sol", source)]).path(), &["why", "A.sol:2"]).stdout;
    assert!(
        forced.contains(": warning: ") && forced.contains("the declaration decides the level"),
        "{forced}"
    );
}

#[test]
fn a_finding_cites_the_lines_that_repeat_its_formula() {
    let source = "contract A { IERC20 coin; uint rate; uint owed;
        function pay(bool now_, uint amount) external {
            if (now_) coin.transfer(msg.sender, amount * rate);
            else owed = amount * rate;
        } }";
    let config =
        "version = 1\n[types]\n'A.rate' = 'D18{1}'\n'A.owed' = '{coin}'\n'A.pay.amount' = '{coin}'\n";
    let report = sctype(project(&[("sctype.toml", config), ("A.sol", source)]).path(), &[]).stdout;
    assert!(report.contains("the same formula is used here"), "{report}");
}
