//! The values of literals.

use crate::codegen::print::types::Scalar;
use crate::wgsl::float_literal;

fn hex_digits(literal: &str) -> Option<&str> {
    literal.strip_prefix("0x").or_else(|| literal.strip_prefix("0X"))
}

pub fn scalar_of(literal: &str) -> Scalar {
    let marks_of_float: &[char] = if hex_digits(literal).is_some() { &['.', 'p', 'P'] } else { &['.', 'e', 'E', 'f'] };
    match literal {
        _ if literal.contains(marks_of_float) => Scalar::Float,
        _ if literal.ends_with('u') => Scalar::Uint,
        _ if literal.ends_with('i') => Scalar::Int,
        _ => Scalar::Abstract,
    }
}

pub fn whole_number(literal: &str) -> Option<i64> {
    let digits = literal.trim_end_matches(['i', 'u']);
    match hex_digits(digits) {
        Some(hex) => i64::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    }
}

/// Any literal as a float that the C family reads: in decimal, with no suffix, and with digits on both sides of a point.
pub fn decimal_float(literal: &str) -> String {
    if let Some(whole) = whole_number(literal) {
        return format!("{whole}.0");
    }
    if let Some(hex) = hex_digits(literal) {
        let (digits, exponent) = hex.split_once(['p', 'P']).unwrap_or((hex, "0"));
        let fraction = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len()) as i32;
        let digits = digits.chars().filter_map(|digit| digit.to_digit(16));
        let whole = digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit));
        let exponent: i32 = exponent.trim_end_matches('f').parse().unwrap_or(0);
        return float_literal((whole * 2f64.powi(exponent - 4 * fraction)) as f32).into();
    }
    let literal = literal.trim_end_matches('f');
    let (digits, exponent) = literal.split_at(literal.find(['e', 'E']).unwrap_or(literal.len()));
    let before = if digits.starts_with('.') { "0" } else { "" };
    let after = match digits {
        _ if digits.ends_with('.') => "0",
        _ if digits.contains('.') || !exponent.is_empty() => "",
        _ => ".0",
    };
    format!("{before}{digits}{after}{}", exponent.to_lowercase())
}
