//! JSON that a person can read: short lists and objects on one line, and numbers no longer than a 32-bit float.

use serde_json::Value;

/// The longest list or object that stays on one line.
const WIDTH: usize = 110;

pub fn json_text(data: &impl serde::Serialize) -> String {
    indented(&serde_json::to_value(data).expect("every key is text"), 0) + "\n"
}

fn indented(value: &Value, depth: usize) -> String {
    let (entries, open, close): (Vec<String>, _, _) = match value {
        Value::Array(items) => (items.iter().map(|item| indented(item, depth + 1)).collect(), '[', ']'),
        Value::Object(fields) => {
            let entry = |(key, item): (&String, _)| format!("{}: {}", Value::from(&**key), indented(item, depth + 1));
            (fields.iter().map(entry).collect(), '{', '}')
        }
        Value::Number(number) if number.is_f64() => return format!("{:?}", number.as_f64().unwrap_or(0.0) as f32),
        _ => return value.to_string(),
    };
    let is_short = entries.iter().map(|entry| entry.len() + 2).sum::<usize>() <= WIDTH;
    if is_short || value.get(0).is_some_and(Value::is_number) {
        return format!("{open}{}{close}", entries.join(", "));
    }
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", entries.join(&format!(",\n{indent}  ")))
}
