//! Fills in the entry-point templates of `shaders/host`.

/// Keeps the lines between `#if flag`, `#else` and `#endif` that `is_set` selects, and replaces each `$name`.
///
/// A `$name` alone on its line may stand for several lines or none, and they take its indentation.
pub fn expand(template: &str, is_set: impl Fn(&str) -> bool, values: &[(&str, &str)]) -> String {
    let mut text = String::with_capacity(template.len());
    let mut conditions: Vec<bool> = Vec::new();
    let value = |name: &str| values.iter().find(|value| value.0 == name).map_or("", |value| value.1);
    let is_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    for line in template.lines() {
        let code = line.trim_ascii_start();
        if let Some(flag) = code.strip_prefix("#if ") {
            conditions.push(is_set(flag));
        } else if code == "#else" {
            if let Some(condition) = conditions.last_mut() {
                *condition = !*condition;
            }
        } else if code == "#endif" {
            conditions.pop();
        } else if conditions.contains(&false) || code.starts_with("//!") {
            continue;
        } else if let Some(name) = code.strip_prefix('$').filter(|name| name.chars().all(is_name)) {
            let indent = &line[..line.len() - code.len()];
            text.extend(value(name).lines().flat_map(|line| [if line.is_empty() { "" } else { indent }, line, "\n"]));
        } else {
            let mut parts = line.split('$');
            text.extend(parts.next());
            for part in parts {
                let (name, rest) = part.split_at(part.find(|c| !is_name(c)).unwrap_or(part.len()));
                text.extend([value(name), rest]);
            }
            text.push('\n');
        }
    }
    text
}
