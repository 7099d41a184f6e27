//! Breaks long lines of code.

const COLUMNS: usize = 120;
const INDENT_COLUMNS: usize = 4;
/// A line is not broken so early that less than this stays on it.
const SHORTEST: usize = 30;

/// A line may end after a comma, or before one of these. The loosest comes first.
const OPERATORS: [&str; 9] = [" ? ", " : ", " || ", " && ", " + ", " - ", " | ", " * ", " / "];

/// The parts of a line that is indented `depth` times. All but the first are indented once more.
pub fn wrap(code: &str, depth: usize) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut rest = code;
    loop {
        let indent = (depth + usize::from(!parts.is_empty())) * INDENT_COLUMNS;
        let room = COLUMNS.saturating_sub(indent).max(2 * SHORTEST);
        match (rest.len() > room).then(|| best_break(rest, room)).flatten() {
            Some(space) => {
                parts.push(&rest[..space]);
                rest = &rest[space + 1..];
            }
            None => {
                parts.push(rest);
                return parts;
            }
        }
    }
}

/// The last of the spaces that lie in the fewest brackets, at the loosest operator.
fn best_break(code: &str, room: usize) -> Option<usize> {
    let mut depth = 0;
    let mut best = None;
    for (at, byte) in code.bytes().enumerate().take(room + 1) {
        depth += i32::from(matches!(byte, b'(' | b'[' | b'{')) - i32::from(matches!(byte, b')' | b']' | b'}'));
        if byte != b' ' || at < SHORTEST {
            continue;
        }
        let looseness = match code[..at].ends_with(',') {
            true => Some(0),
            false => OPERATORS.iter().position(|operator| code[at..].starts_with(operator)).map(|place| place / 2 + 1),
        };
        if let Some(looseness) = looseness
            && best.is_none_or(|(rank, _)| (depth, looseness) <= rank)
        {
            best = Some(((depth, looseness), at));
        }
    }
    best.map(|(_, at)| at)
}
