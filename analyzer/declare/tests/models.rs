//! The built-in models load, and mention only names that the checker can bind.

use sctype_declare::{
    Formula, Model, ModelKind, Parameter, Scale, Signature, Type, built_in_models, parse_type,
};

fn names(formula: &Formula) -> Vec<&'static str> {
    match formula {
        Formula::Label(_) | Formula::Unit(_) | Formula::Number(_) | Formula::Argument(_) => Vec::new(),
        Formula::Name(name) => vec![name.as_str()],
        Formula::Member(owner, _, arguments) => arguments.iter().chain([&**owner]).flat_map(names).collect(),
        Formula::Index(left, right) | Formula::Binary(left, _, right) => [names(left), names(right)].concat(),
        Formula::Builtin(_, arguments) => arguments.iter().flat_map(names).collect(),
    }
}

fn formulas(ty: &Type) -> Vec<&Formula> {
    match ty {
        Type::Formula(formula) => vec![formula],
        Type::Quantity(quantity) => {
            let mut formulas: Vec<_> = quantity.unit.iter().flatten().map(|factor| &factor.0).collect();
            if let Scale::Raw(factor) | Scale::Whole(factor) = &quantity.scale {
                formulas.push(factor);
            }
            formulas
        }
        Type::Unknown | Type::Token { .. } => Vec::new(),
    }
}

/// A misspelt parameter would silently become a unit of its own.
#[test]
fn every_name_is_bound() {
    for model in built_in_models() {
        for signature in &model.signatures {
            let places = || signature.parameters.iter().chain(&signature.results).flat_map(Parameter::parts);
            for name in places().flat_map(|place| formulas(&place.ty)).flat_map(names) {
                let bound = places().any(|place| place.name.is_some_and(|own| own == name))
                    || ["seconds", "blocks", "native", "index"].contains(&name)
                    || name == "this" && model.kind == ModelKind::Interface;
                assert!(bound, "`{name}` in {}.{}", model.title, signature.name);
            }
        }
    }
}

#[test]
fn every_model_can_match_and_has_no_repeats() {
    for model in built_in_models() {
        assert!(!model.names.is_empty() || !model.members.is_empty(), "{}", model.title);
        let mut seen = std::collections::HashSet::new();
        for signature in &model.signatures {
            let shape = |slots: &[Parameter]| Vec::from_iter(slots.iter().map(|slot| slot.solidity));
            let overload = (signature.name, shape(&signature.parameters), shape(&signature.results));
            assert!(seen.insert(overload), "{}", signature.name);
        }
    }
}

fn signature<'a>(models: &'a [Model], title: &str, name: &str) -> &'a Signature {
    let titled = models.iter().filter(|model| model.title == title);
    titled.flat_map(|model| &model.signatures).find(|signature| signature.name == name).unwrap()
}

#[test]
fn one_name_has_a_different_rule_in_each_library() {
    let models = built_in_models();
    for (title, name, result) in [
        ("SafeMath", "mul", "x * y"),
        ("PRBMath", "mul", "x * y / 1000000000000000000"),
        ("ABDKMath64x64", "mul*", "x * y / 2**64"),
        ("ERC-4626", "withdraw", "{this}"),
        ("Yearn v2", "withdraw", "{this.token()}"),
    ] {
        assert_eq!(signature(&models, title, name).results[0].ty, parse_type(result).unwrap(), "{title}");
    }
}

#[test]
fn protocols_precede_erc20() {
    let models = built_in_models();
    let position = |title| models.iter().rposition(|model| model.title == title).unwrap();
    for title in ["ERC-4626", "Uniswap v2 pair", "Aave token", "Yearn v2"] {
        assert!(position(title) < position("ERC-20"), "{title}");
    }
}
