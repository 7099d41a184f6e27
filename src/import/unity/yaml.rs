//! The part of YAML that Unity writes. A YAML parser refuses its tags, and the repeated keys of its older lists.

/// A key with its value. A list's dash counts as indentation, and the items of a plain list are words of the value.
pub struct Line {
    number: usize,
    indent: usize,
    key: String,
    value: String,
}

/// A line, and the lines indented under it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    line: &'a Line,
    below: &'a [Line],
}

/// The lines of a file's first object of this class, or none if it has no such object.
pub fn object(text: &str, class: &str) -> Result<Vec<Line>, String> {
    let numbered = (1..).zip(text.lines());
    let from_class = numbered.skip_while(|(_, line)| line.trim_end().strip_suffix(':') != Some(class));
    let mut lines: Vec<Line> = Vec::new();
    for (number, whole) in from_class.take_while(|(_, line)| !line.starts_with("---") && *line != "...") {
        let mut content = whole.trim_start();
        while let Some(item) = content.strip_prefix("- ") {
            content = item.trim_start();
        }
        let indent = whole.len() - content.len();
        let content = content.trim_end();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let pair = content.split_once(": ").or_else(|| Some((content.strip_suffix(':')?, "")));
        match (lines.last_mut(), pair) {
            (Some(_), _) if indent == 0 => {
                let cause = if content.starts_with("<<<<<<<") { "a merge conflict" } else { "text that is not YAML" };
                return Err(format!("line {number} has {cause}"));
            }
            (Some(last), _) if pair.is_none() || last.is_open() && indent > last.indent => {
                last.value.push(' ');
                last.value.push_str(content);
            }
            _ => {
                let (key, value) = pair.unwrap_or_default();
                lines.push(Line { number, indent, key: unquoted(key), value: value.trim().into() });
            }
        }
    }
    if let Some(open) = lines.iter().find(|line| line.is_open()) {
        return Err(format!("the `{{` on line {} is not closed", open.number));
    }
    Ok(lines.into_iter().flat_map(Line::expanded).collect())
}

fn unquoted(text: &str) -> String {
    text.trim().trim_matches(['"', '\'']).into()
}

impl Line {
    fn is_open(&self) -> bool {
        self.value.starts_with('{') && !self.value.ends_with('}')
    }

    /// With the entries of a map in braces as lines under it.
    fn expanded(self) -> Vec<Line> {
        let map = self.value.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
        let entries = map.split(',').filter_map(|entry| entry.split_once(':'));
        let line = |(key, value)| Line { indent: self.indent + 1, key: unquoted(key), value: unquoted(value), ..self };
        let mut lines: Vec<Line> = entries.map(line).collect();
        lines.insert(0, self);
        lines
    }
}

impl<'a> Field<'a> {
    /// The field that starts at the first line.
    pub fn first(lines: &'a [Line]) -> Option<Field<'a>> {
        let (line, rest) = lines.split_first()?;
        let count = rest.iter().take_while(|other| other.indent > line.indent).count();
        Some(Field { line, below: &rest[..count] })
    }

    pub fn key(self) -> &'a str {
        &self.line.key
    }

    pub fn text(self) -> &'a str {
        &self.line.value
    }

    /// The items of a list of names, or the words of a text.
    pub fn words(self) -> impl Iterator<Item = String> {
        self.text().split([' ', ',', '[', ']']).map(unquoted).filter(|word| !word.is_empty())
    }

    pub fn fields(self) -> impl Iterator<Item = Field<'a>> {
        let mut rest = self.below;
        std::iter::from_fn(move || {
            let field = Field::first(rest)?;
            rest = &rest[1 + field.below.len()..];
            Some(field)
        })
    }

    pub fn get(self, key: &str) -> Option<Field<'a>> {
        self.fields().find(|field| field.key() == key)
    }

    /// Made finite, since Unity writes `Infinity` and `NaN`.
    pub fn number(self) -> Result<f32, String> {
        let Ok(number) = self.text().parse::<f32>() else {
            let shown: String = self.text().chars().take(40).collect();
            return Err(format!("line {} has `{shown}` where a number belongs", self.line.number));
        };
        Ok(if number.is_nan() { 0.0 } else { number.clamp(f32::MIN, f32::MAX) })
    }

    /// The numbers under these keys.
    pub fn numbers<const N: usize>(self, keys: [&str; N]) -> Result<[f32; N], String> {
        let mut numbers = [0.0; N];
        for (number, key) in numbers.iter_mut().zip(keys) {
            *number = self.get(key).ok_or_else(|| format!("line {} has no `{key}`", self.line.number))?.number()?;
        }
        Ok(numbers)
    }
}
