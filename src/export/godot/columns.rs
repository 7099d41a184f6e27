//! Passes `fragment()` only the columns of the object's matrix that it reads, since each varying costs time.

use crate::wgsl::{TokenKind, code_tokens};

pub const MATRIX: &str = "world_from_local";
pub const COLUMN_VARYINGS: [&str; 4] = ["object_x_axis", "object_y_axis", "object_z_axis", "object_place"];

/// Printed functions with columns in place of the matrix, and those columns' names. `None` if they need more of it.
pub fn with_columns(functions: &str) -> Option<(String, Vec<&'static str>)> {
    let code = code_tokens(functions);
    let mut uses = (0..code.len()).filter(|at| code[*at].kind == TokenKind::Word && code[*at].text == MATRIX);
    let assignment = format!("{MATRIX} = MODEL_MATRIX;");
    let assigned_at = code[uses.next()?].start;
    let mut copied = assigned_at + functions[assigned_at..].starts_with(&assignment).then_some(assignment.len())?;

    let mut is_read = [false; 4];
    let mut rest = String::new();
    for at in uses {
        let ["[", index, "]", ".", "xyz"] = code.get(at + 1..)?.first_chunk()?.map(|token| token.text) else {
            return None;
        };
        let column: usize = index.parse().ok()?;
        *is_read.get_mut(column)? = true;
        rest.extend([&functions[copied..code[at].start], COLUMN_VARYINGS[column]]);
        copied = code[at + 5].end();
    }
    let columns = || (0..4).filter(|column| is_read[*column]);
    let assignments = columns().map(|column| format!("{} = MODEL_MATRIX[{column}].xyz;", COLUMN_VARYINGS[column]));
    let assignments = assignments.collect::<Vec<_>>().join("\n\t");
    let text = [&functions[..assigned_at], &assignments, &rest, &functions[copied..]].concat();
    Some((text, columns().map(|column| COLUMN_VARYINGS[column]).collect()))
}
