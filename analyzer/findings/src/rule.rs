//! Every rule, declared once. Its page in `rules/` says what it means.

use std::str::FromStr;

macro_rules! rules {
    ($($rule:ident: $name:literal, $class:ident, $level:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $(#[doc = include_str!(concat!("../rules/", $name, ".md"))] $rule,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            /// Users store it, so it never changes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$rule => $name,)* }
            }

            pub fn class(self) -> Class {
                match self { $(Self::$rule => Class::$class,)* }
            }

            /// The level of its findings unless the user sets another.
            pub fn level(self) -> Level {
                match self { $(Self::$rule => Level::$level,)* }
            }

            /// Markdown: a title, a summary, the reasons, and a faulty and a repaired example.
            pub fn page(self) -> &'static str {
                match self { $(Self::$rule => include_str!(concat!("../rules/", $name, ".md")),)* }
            }
        }
    };
}

rules! {
    UnitMismatch: "unit-mismatch", Unit, Error;
    ScaleMismatch: "scale-mismatch", Scale, Error;
    DecimalsAsAmount: "decimals-as-amount", Scale, Error;
    MeaningMismatch: "meaning-mismatch", Meaning, Error;
    CountedTwice: "counted-twice", Meaning, Error;
    DeclarationMismatch: "declaration-mismatch", Declaration, Warning;
    BadDeclaration: "bad-declaration", Declaration, Error;
    BadSuppression: "bad-suppression", Declaration, Error;
    UnusedSuppression: "unused-suppression", Declaration, Warning;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Unit,
    Scale,
    Meaning,
    Declaration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Warning,
    Error,
}

impl Rule {
    /// The sentence under the title of its page.
    pub fn summary(self) -> &'static str {
        self.page().lines().nth(2).unwrap_or_default()
    }
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|rule| rule.name()).collect();
            format!("`{name}` is not a rule; the rules are {}", names.join(", "))
        })
    }
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unit => "unit",
            Self::Scale => "scale",
            Self::Meaning => "meaning",
            Self::Declaration => "declaration",
        }
    }
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }

    /// Reads what a user sets a rule to. `off` is no level.
    pub fn from_setting(setting: &str) -> Result<Option<Self>, String> {
        match setting {
            "error" => Ok(Some(Self::Error)),
            "warning" => Ok(Some(Self::Warning)),
            "off" => Ok(None),
            _ => Err(format!("`{setting}` is not a level; the levels are error, warning and off")),
        }
    }
}
