//! Reads a typed number, which may be a sum such as `1/7` or `2 * (pi - 1)`.

/// Keeps the recursion shallow.
const LONGEST: usize = 200;

/// `None` unless the whole text gives a finite number. A comma is a decimal point.
pub(super) fn evaluate(text: &str) -> Option<f32> {
    let text = text.trim().replace(',', ".").to_lowercase();
    let calculated = || {
        let mut rest = Some(text.as_str()).filter(|text| text.len() <= LONGEST)?;
        sum(&mut rest).filter(|_| rest.is_empty()).map(|value| value as f32)
    };
    text.parse().ok().or_else(calculated).filter(|value| value.is_finite())
}

fn take(rest: &mut &str, word: &str) -> bool {
    let Some(after) = rest.trim_start().strip_prefix(word) else { return false };
    *rest = after;
    true
}

fn sum(rest: &mut &str) -> Option<f64> {
    let mut value = product(rest)?;
    while let Some(sign) = ["+", "-"].into_iter().find(|sign| take(rest, sign)) {
        value += if sign == "+" { product(rest)? } else { -product(rest)? };
    }
    Some(value)
}

fn product(rest: &mut &str) -> Option<f64> {
    let mut value = factor(rest)?;
    while let Some(sign) = ["*", "/"].into_iter().find(|sign| take(rest, sign)) {
        value = if sign == "*" { value * factor(rest)? } else { value / factor(rest)? };
    }
    Some(value)
}

fn factor(rest: &mut &str) -> Option<f64> {
    match ["-", "(", "pi", "tau"].into_iter().find(|word| take(rest, word)) {
        Some("-") => Some(-factor(rest)?),
        Some("(") => sum(rest).filter(|_| take(rest, ")")),
        Some("pi") => Some(std::f64::consts::PI),
        Some(_) => Some(std::f64::consts::TAU),
        None => {
            let text = rest.trim_start();
            let (number, end) = (1..=text.len()).rev().find_map(|end| Some((text.get(..end)?.parse().ok()?, end)))?;
            *rest = &text[end..];
            Some(number)
        }
    }
}
