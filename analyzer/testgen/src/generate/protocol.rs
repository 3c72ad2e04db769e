//! The protocols that generated code extends, and what their state offers to it.

/// A correct base contract that accounts in two units. In every template, `$` is the operand.
pub struct Protocol {
    pub name: &'static str,
    pub base: &'static str,
    /// The addresses that each function takes, where the caller chooses the tokens.
    pub keys: &'static [&'static str],
    pub units: [Unit; 2],
}

pub struct Unit {
    /// The ERC-20 that is counted, unless these are a vault's own shares.
    pub token: Option<&'static str>,
    pub total: &'static str,
    /// Storage for the holder `$`.
    pub keyed: &'static str,
    /// Converts `$` to the other unit.
    pub conversions: &'static [&'static str],
}

pub const COMMON: &str = include_str!("../../contracts/Common.sol");

pub const PROTOCOLS: [Protocol; 5] = [
    Protocol {
        name: "Vault",
        base: include_str!("../../contracts/VaultBase.sol"),
        keys: &[],
        units: [
            Unit { token: Some("asset"), total: "lent", keyed: "loans[$]", conversions: &["toShares($)"] },
            Unit { token: None, total: "totalShares", keyed: "sharesOf[$]", conversions: &["toAssets($)"] },
        ],
    },
    Protocol {
        name: "Pool",
        base: include_str!("../../contracts/PoolBase.sol"),
        keys: &[],
        units: [
            Unit {
                token: Some("token0"),
                total: "reserve0",
                keyed: "owed0[$]",
                conversions: &["($ * reserve1 / reserve0)", "Amounts.times($, reserve1.over(reserve0))"],
            },
            Unit {
                token: Some("token1"),
                total: "reserve1",
                keyed: "owed1[$]",
                conversions: &["Amounts.proRata($, reserve0, reserve1)"],
            },
        ],
    },
    Protocol {
        name: "Lender",
        base: include_str!("../../contracts/LenderBase.sol"),
        keys: &[],
        units: [
            Unit {
                token: Some("collateral"),
                total: "totalPledged",
                keyed: "positions[$].pledged",
                conversions: &["worth($)", "($ * price() / 10 ** collateral.decimals())"],
            },
            Unit {
                token: Some("stable"),
                total: "totalBorrowed",
                keyed: "positions[$].borrowed",
                conversions: &["buys($)"],
            },
        ],
    },
    Protocol {
        name: "Bank",
        base: include_str!("../../contracts/BankBase.sol"),
        keys: &["tokenA", "tokenB"],
        units: [
            Unit {
                token: Some("IERC20(tokenA)"),
                total: "totals[tokenA]",
                keyed: "balances[tokenA][$]",
                conversions: &["quote(tokenA, tokenB, $)"],
            },
            Unit {
                token: Some("IERC20(tokenB)"),
                total: "totals[tokenB]",
                keyed: "balances[tokenB][$]",
                conversions: &["quote(tokenB, tokenA, $)", "($ * prices[tokenB] / prices[tokenA])"],
            },
        ],
    },
    Protocol {
        name: "Strategy",
        base: include_str!("../../contracts/StrategyBase.sol"),
        keys: &[],
        units: [
            Unit {
                token: Some("underlying()"),
                total: "principal",
                keyed: "paidIn[$]",
                conversions: &["vault.convertToShares($)", "($ * vault.totalSupply() / vault.totalAssets())"],
            },
            Unit {
                token: Some("vault"),
                total: "staked",
                keyed: "stakes[$]",
                conversions: &["vault.convertToAssets($)"],
            },
        ],
    },
];

impl Unit {
    pub fn own(&self) -> String {
        self.keyed.replace('$', "msg.sender")
    }
}

impl Protocol {
    /// A parameter list with the keys first.
    pub fn parameters(&self, rest: &str) -> String {
        self.keys.iter().map(|key| format!("address {key}, ")).collect::<String>() + rest
    }

    /// A call of a generated function.
    pub fn call(&self, function: &str, amount: &str) -> String {
        let keys: String = self.keys.iter().map(|key| format!("{key}, ")).collect();
        format!("{function}({keys}{amount})")
    }
}
