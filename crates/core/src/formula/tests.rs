use super::*;
use crate::{Rng, Seed};

const VARIABLES: &[Variable] = &[
    Variable { name: "x", help: "" },
    Variable { name: "y", help: "" },
    Variable { name: "clock", help: "" },
];

fn value(text: &str) -> f64 {
    Formula::parse(text, VARIABLES).unwrap().value(|input| [8.0, 2.0, 0.0][input])
}

#[test]
fn operators_and_functions_are_pythons() {
    for (text, expected) in [
        ("1 + x * y - 6 / y / 3", 16.0),
        ("-y ^ 2 + y ** -1 + y ^ y ^ 3", 252.5),
        ("(x - y) * -(1.5e1 + .5E-0)", -93.0),
        ("min(x, y, 5) + max(x, y) + abs(-x) + pow(y, 5)", 50.0),
        ("sqrt(x * y) + cbrt(x) + log2(x) + log10(100) + ln(exp(clock)) + log(1)", 11.0),
        ("(x < y) + 2 * (x >= 8) + 4 * (x != y) + 8 * (x == y) + 16 * (y <= x > 9)", 6.0),
        ("(x and y) + 2 * (clock or x) + 4 * (not x) + 8 * (not x < y and y)", 11.0),
        ("1 if x < y else 2 if clock else if(y, 3, 4)", 3.0),
        ("if(clock > 0, log(-1), 1 / inf)", 0.0),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn nothing_but_a_branch_that_is_not_taken_hides_a_nan() {
    for text in ["min(x, N)", "max(N, x)", "N < x", "N != x", "if(N, 1, 2)", "not N", "N ^ clock"] {
        assert!(value(&text.replace('N', "(clock / clock)")).is_nan(), "{text}");
    }
}

#[test]
fn an_error_points_at_its_character() {
    let error = |text: &str| Formula::parse(text, VARIABLES).unwrap_err().to_string();
    let misspelt =
        "at character 5, unknown name `clok`; did you mean `clock`?\n  2 * clok\n      ^";
    assert_eq!(error("2 * clok"), misspelt);
    for (text, start) in [
        ("", "at character 1, expected a number, a name or `(`"),
        ("(x + y", "at character 7, expected `)`"),
        ("x y", "at character 3, expected an operator"),
        ("é + 2x", "at character 1, unknown name `é`"),
        ("y + 2x", "at character 5, `2x` is not a number"),
        ("1 + sqr(x)", "at character 5, unknown function `sqr`; did you mean `sqrt`?"),
        ("min(x)", "at character 1, `min` takes two or more arguments"),
        ("x if y", "at character 7, expected `else`"),
        (&"(".repeat(5000), "at character 101, it nests more than 100 deep"),
        (&"-".repeat(5000), "at character 101, it nests more than 100 deep"),
    ] {
        assert!(error(text).starts_with(start), "{}", error(text));
    }
}

#[test]
fn parameters_are_numbers_that_the_formula_uses() {
    let read = |text| Formula::of_call(text, VARIABLES).unwrap();
    let (formula, call) = read("formula('a * x + b', b=1, a=2.5)").unwrap();
    assert_eq!(formula.value(|_| 2.0), 6.0);
    assert_eq!(call.to_string(), r#"formula("a * x + b", a=2.5, b=1)"#);
    for (text, cause) in [
        ("formula('x', a=1)", "the formula does not use `a`"),
        ("formula('x', x=1)", "`x` is a variable"),
        ("formula('a', a=big)", "`a` must be a number, not big"),
    ] {
        assert!(read(text).unwrap_err().to_string().starts_with(cause), "{text}");
    }
}

fn random_text(depth: usize, rng: &mut Rng) -> String {
    let leaves = ["x", "y", "clock", "0", "3", "0.5"];
    let forms = [
        "(_ + _)",
        "(_ - _)",
        "(_ * _)",
        "(_ / _)",
        "(-_)",
        "(_ ^ _)",
        "(_ < _)",
        "(_ >= _)",
        "(_ != _)",
        "if(_, _, _)",
        "min(_, _)",
        "max(_, _)",
        "abs(_)",
        "sqrt(_)",
        "cbrt(_)",
        "exp(_)",
        "log(_)",
        "log2(_)",
        "log10(_)",
        "(_ or _)",
    ];
    if depth == 0 {
        return leaves[rng.below(leaves.len())].to_owned();
    }
    let mut pieces = forms[rng.below(forms.len())].split('_');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        text += &(random_text(rng.below(depth), rng) + piece);
    }
    text
}

#[test]
fn the_evaluator_and_the_split_give_the_bits_of_plain_arithmetic() {
    let rng = &mut Seed(1).rng();
    let bits = |value: f64| if value.is_nan() { 1 } else { value.to_bits() };
    for _ in 0..2000 {
        let text = random_text(5, rng);
        let formula = Formula::parse(&text, VARIABLES).unwrap();
        let some_value = |rng: &mut Rng| {
            [0.0, -0.0, 1.0, f64::INFINITY, rng.between(-3.0, 9.0)][rng.below(9).min(4)]
        };
        let rows: Vec<[f64; 3]> =
            (0..rng.below(40)).map(|_| [(); 3].map(|()| some_value(rng))).collect();
        let mut evaluator = Evaluator::new(&formula);
        let mut values = Vec::new();
        evaluator.extend(&mut values, rows.len(), |input, row| rows[row][input]);
        let (parts, rest) = formula.split(|input| input == 2, 3);
        assert!(parts.iter().flat_map(Formula::inputs).all(|input| input < 2), "{text}");
        for (row, value) in rows.iter().zip(values) {
            let expected = bits(formula.value(|input| row[input]));
            let input = |at: usize| {
                row.get(at).copied().unwrap_or_else(|| parts[at - 3].value(|it| row[it]))
            };
            let found = [value, evaluator.one(|input| row[input]), rest.value(input)];
            assert_eq!(found.map(bits), [expected; 3], "{text} of {row:?}");
        }
    }
}
