//! Writes a solved type as a declaration would.

use sctype_units::{Exponent, Form, Meaning, Symbol};

use super::{Typer, solved::Solved};
use crate::{constraints::*, explain::Explainer};

impl<'s> Typer<'_, 's> {
    pub(super) fn notation(&mut self, ty: &Solved, meaning: Option<Meaning>) -> String {
        let unit = ty.unit.as_ref().map_or("?".to_owned(), |unit| self.product(unit));
        let scale = match (&ty.scale, &ty.unit) {
            (None, _) => "D?".to_owned(),
            (Some(scale), None) => self.whole_scale(scale).unwrap_or_else(|| self.raw_scale(scale)),
            (Some(scale), Some(unit)) => {
                let raw = scale - &self.own_decimals(unit);
                let is_plain = |form: &Form| form.terms().len() <= 1 && form.symbols().all(is_power);
                let prefers_raw = raw.is_zero() || (is_plain(&raw) && !is_plain(scale));
                self.whole_scale(scale).filter(|_| !prefers_raw).unwrap_or_else(|| self.raw_scale(&raw))
            }
        };
        let meaning = meaning.map(|meaning| format!(" {}", meaning.keyword())).unwrap_or_default();
        format!("{scale}{{{unit}}}{meaning}")
    }

    /// The scale that a unit has when it is counted in its tokens' smallest units.
    fn own_decimals(&mut self, unit: &Form) -> Form {
        let symbols = &mut self.constraints.symbols;
        unit.rename(|symbol| match symbols.as_atom(symbol)? {
            Atom::Token(term) => Some(symbols.atom(Atom::Decimals(term))),
            _ => None,
        })
    }

    /// `D18` or `D{decimals(a) - 2}`. A power of two has no such spelling.
    fn whole_scale(&self, scale: &Form) -> Option<String> {
        let digits = Some(self.digits(scale)).filter(|_| scale.coefficient(Symbols::TWO).is_zero())?;
        Some(if digits.parse::<u16>().is_ok() { format!("D{digits}") } else { format!("D{{{digits}}}") })
    }

    /// Nothing, `1e18*`, `Q96` or `10**(decimals(a)) * 2**64*`.
    fn raw_scale(&self, raw: &Form) -> String {
        let count = |exponent: Exponent| exponent.to_string().parse::<u16>().ok();
        match *raw.terms() {
            [] => String::new(),
            [(Symbols::TEN, digits)] if count(digits).is_some() => format!("1e{digits}*"),
            [(Symbols::TWO, bits)] if count(bits).is_some() => format!("Q{bits}"),
            _ => {
                let powers = [("10", self.digits(raw)), ("2", raw.coefficient(Symbols::TWO).to_string())];
                let powers = powers.into_iter().filter(|power| power.1 != "0");
                powers.map(|(base, exponent)| format!("{base}**({exponent})*")).collect()
            }
        }
    }

    fn digits(&self, scale: &Form) -> String {
        let digits =
            self.explainer().digits(scale).replace(" × ", "*").replace("decimals(ether)", "decimals(native)");
        if digits.is_empty() { "0".to_owned() } else { digits }
    }

    /// `a*b/c/seconds`, in the order of the alphabet so that equal units read the same.
    fn product(&self, unit: &Form) -> String {
        let mut factors: Vec<_> = (unit.terms().iter())
            .map(|&(symbol, exponent)| {
                (exponent.is_negative(), power(self.unit_name(symbol), exponent.abs()))
            })
            .collect();
        factors.sort();
        let product: String =
            factors.iter().flat_map(|(is_below, it)| [if *is_below { "/" } else { "*" }, it]).collect();
        product.strip_prefix('*').map_or_else(|| format!("1{product}"), str::to_owned)
    }

    pub(super) fn unit_name(&self, symbol: Symbol) -> String {
        match self.constraints.symbols.as_atom(symbol) {
            Some(Atom::Seconds) => "seconds".to_owned(),
            Some(Atom::Blocks) => "blocks".to_owned(),
            Some(Atom::Token(Terms::NATIVE)) => "native".to_owned(),
            Some(Atom::Token(term)) => self.explainer().address(term),
            Some(Atom::Shares(term)) => format!("shares({})", self.explainer().address(term)),
            Some(Atom::Currency(term)) => match self.constraints.terms[term] {
                Term::Field(_, feeds) => format!("{feeds}_currency"),
                Term::Named(name) => name.to_string(),
                _ => "currency".to_owned(),
            },
            // Amounts of tokens that nothing names.
            Some(Atom::Amount) => "token".to_owned(),
            Some(Atom::Rate) => "other_token".to_owned(),
            _ => "?".to_owned(),
        }
    }

    pub(super) fn explainer(&self) -> Explainer<'_, 's> {
        Explainer { program: self.program, lexicon: self.lexicon, constraints: self.constraints }
    }
}

fn is_power(symbol: Symbol) -> bool {
    matches!(symbol, Symbols::TEN | Symbols::TWO)
}

fn power(name: String, exponent: Exponent) -> String {
    let name = if name.contains(" or ") { format!("({name})") } else { name };
    match exponent {
        Exponent::ONE => name,
        Exponent::HALF => format!("sqrt({name})"),
        _ if exponent.to_f64().fract() == 0.0 => format!("{name}**{exponent}"),
        _ => format!("{name}**({exponent})"),
    }
}
