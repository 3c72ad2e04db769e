//! Seeded property tests of exponents, forms and the solver.

use fastrand::Rng;
use sctype_units::{Exponent, Form, Solver, Symbol};

const ATOMS: u32 = 3;
const VARIABLES: u32 = 8;

fn for_many_seeds(property: impl Fn(&mut Rng)) {
    (0..500).for_each(|seed| property(&mut Rng::with_seed(seed)));
}

fn exponent(rng: &mut Rng) -> Exponent {
    Exponent::new(rng.i64(-3..=3), rng.i64(1..=2))
}

fn form_of(rng: &mut Rng, symbol: impl Fn(&mut Rng) -> Symbol) -> Form {
    (0..rng.usize(..5)).map(|_| (symbol(rng), exponent(rng))).collect()
}

fn constant(rng: &mut Rng) -> Form {
    form_of(rng, |rng| Symbol::atom(rng.u32(..ATOMS)))
}

fn form(rng: &mut Rng) -> Form {
    &constant(rng) + &form_of(rng, |rng| Symbol::variable(rng.u32(..VARIABLES)))
}

fn evaluate(form: &Form, values: &[Form]) -> Form {
    form.terms().iter().fold(Form::default(), |sum, &(symbol, coefficient)| match symbol.is_variable() {
        true => sum.plus(coefficient, &values[symbol.index()]),
        false => sum.plus(coefficient, &Form::of(symbol)),
    })
}

#[test]
fn exponents_form_a_field() {
    for_many_seeds(|rng| {
        let [a, b, c] = [(); 3].map(|()| exponent(rng));
        assert_eq!((a + b, a * b), (b + a, b * a));
        assert_eq!((a + b) + c, a + (b + c));
        assert_eq!((a * b) * c, a * (b * c));
        assert_eq!(a * (b + c), a * b + a * c);
        assert_eq!((a + -a, a * Exponent::ONE), (Exponent::ZERO, a));
        assert!(b.is_zero() || a / b * b == a);
    });
    assert_eq!(Exponent::new(-3, -6), Exponent::HALF);
}

#[test]
fn overflow_is_contagious() {
    let overflowed = Exponent::whole(1 << 20) * Exponent::whole(1 << 20);
    assert!((Exponent::ONE / Exponent::ZERO).overflowed());
    for_many_seeds(|rng| {
        let a = exponent(rng);
        let results = [a + overflowed, a * overflowed, a / overflowed, overflowed / a, -overflowed];
        assert!(results.iter().all(|result| result.overflowed()));
    });
}

#[test]
fn forms_are_a_vector_space_in_normal_form() {
    for_many_seeds(|rng| {
        let [a, b, c] = [(); 3].map(|()| form(rng));
        let (k, l) = (exponent(rng), exponent(rng));
        assert_eq!(&a + &b, &b + &a);
        assert_eq!(&(&a + &b) + &c, &a + &(&b + &c));
        assert_eq!(&(&a + &b) - &b, a);
        assert_eq!((&a + &b).times(k), &a.times(k) + &b.times(k));
        assert_eq!(a.times(k + l), &a.times(k) + &a.times(l));

        let sum = a.plus(k, &b);
        assert!(sum.terms().is_sorted_by(|x, y| x.0 < y.0));
        assert!(sum.terms().iter().all(|term| !term.1.is_zero()));
        assert_eq!(sum.has_variables(), sum.symbols().any(Symbol::is_variable));
    });
}

#[test]
fn a_consistent_system_never_conflicts_and_keeps_its_solution() {
    for_many_seeds(|rng| {
        let values = Vec::from_iter((0..VARIABLES).map(|_| constant(rng)));
        let mut solver = Solver::default();
        for number in 0..2 * VARIABLES {
            let left = form(rng);
            let equation = &left - &evaluate(&left, &values);
            assert!(solver.assert(number, &equation).is_none_or(|residual| residual.form.is_zero()));
            assert!(solver.reduce(&equation).form.is_zero());

            if rng.u8(..8) == 0 {
                solver.forget_reasons();
            }
            let question = form(rng);
            assert_eq!(evaluate(&solver.reduce(&question).form, &values), evaluate(&question, &values));
        }
    });
}

#[test]
fn an_explanation_sums_to_the_leftover() {
    for_many_seeds(|rng| {
        let equations = Vec::from_iter((0..2 * VARIABLES).map(|_| form(rng)));
        let mut solver = Solver::default();
        let mut conflicts = Vec::new();
        for (equation, number) in equations.iter().zip(0..) {
            let Some(residual) = solver.assert(number, equation) else { continue };
            let explanation = solver.explain(&residual);
            let add = |sum: Form, &(used, multiple): &(u32, _)| sum.plus(multiple, &equations[used as usize]);
            assert_eq!(explanation.iter().fold(equation.clone(), add), residual.form);
            assert!(!residual.form.has_variables());
            assert!(explanation.iter().all(|(used, _)| !conflicts.contains(used)), "one set aside was used");
            conflicts.push(number);
        }
        assert!(conflicts.len() >= VARIABLES as usize);
    });
}
