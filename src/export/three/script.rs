//! JavaScript as text: literals, the lines that a graph needs, and the declarations that a module reaches.

use crate::wgsl::comment_text;
use rustc_hash::FxHashSet;

/// A string literal.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The inside of a template literal.
pub(super) fn template_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${")
}

/// Users' text for a comment of either kind.
pub(super) fn comment(text: &str) -> String {
    comment_text(text).replace("*/", "* /")
}

pub(super) fn numbers(values: &[f32]) -> String {
    format!("[{}]", values.iter().copied().map(number).collect::<Vec<_>>().join(", "))
}

pub(super) fn number(value: f32) -> String {
    format!("{value:?}").trim_end_matches(".0").to_owned()
}

/// Keeps the lines between `// #if CONDITION`, `// #else` and `// #endif` whose conditions hold.
pub(super) fn choose_lines(source: &str, holds: impl Fn(&str) -> bool) -> String {
    let mut conditions = Vec::new();
    let mut text = String::new();
    for line in source.lines() {
        match line.trim().strip_prefix("// #") {
            Some("else") => {
                let condition: Option<bool> = conditions.pop();
                conditions.extend(condition.map(|held| !held));
            }
            Some("endif") => drop(conditions.pop()),
            Some(directive) => conditions.push(holds(directive.trim_start_matches("if "))),
            None if conditions.contains(&false) => {}
            None => text.extend([line.split(" // eslint-").next().unwrap_or(line), "\n"]),
        }
    }
    text
}

/// A top-level statement with the comments above it.
pub(super) struct Declaration {
    /// `None` for one that is always kept.
    name: Option<String>,
    text: String,
    /// The words of its code, other than properties.
    mentions: FxHashSet<String>,
}

impl Declaration {
    /// One that mentions no other, whatever its text holds.
    pub fn leaf(name: &str, text: String) -> Declaration {
        Declaration { name: Some(name.into()), text, mentions: FxHashSet::default() }
    }

    pub fn mentioning(self, names: &[&str]) -> Declaration {
        Declaration { mentions: names.iter().map(|name| name.to_string()).collect(), ..self }
    }

    /// Those of a file that has an empty line between them. Unless `is_public`, they lose their `export`.
    pub fn split(source: &str, is_public: bool) -> Vec<Declaration> {
        let mut blocks: Vec<Vec<&str>> = Vec::new();
        let mut follows_gap = true;
        for line in source.lines().filter(|line| !is_only_type(line)) {
            match blocks.last_mut() {
                Some(block) if !follows_gap || line.starts_with(' ') || line.is_empty() => block.push(line),
                _ => blocks.push(vec![line]),
            }
            follows_gap = line.is_empty() || (line.starts_with("export const ") && line.ends_with(';'));
        }
        blocks.iter().filter_map(|lines| Declaration::parse(lines, is_public)).collect()
    }

    /// `None` for imports.
    fn parse(lines: &[&str], is_public: bool) -> Option<Declaration> {
        let code: Vec<&str> = lines.iter().copied().filter(|line| !line.trim_start().starts_with(['/', '*'])).collect();
        let first = code.first().filter(|line| !line.is_empty() && !line.starts_with("import "))?;
        let mut words = first.split([' ', '(']).skip_while(|word| matches!(*word, "export" | "async"));
        let is_named = matches!(words.next(), Some("function" | "class" | "const"));
        let is_kept = is_public && first.starts_with("export ");
        let name = words.next().filter(|_| is_named && !is_kept).map(String::from);
        let text = lines.iter().map(|line| line.strip_prefix("export ").filter(|_| !is_public).unwrap_or(line));
        let text = without_casts(text.collect::<Vec<_>>().join("\n").trim_end());
        Some(Declaration { name, text, mentions: code.into_iter().flat_map(words_of).collect() })
    }
}

fn is_only_type(line: &str) -> bool {
    line.trim().starts_with("/** @") && line.ends_with("*/")
}

fn without_casts(code: &str) -> String {
    code.replace("/** @type {any} */ (null)", "null")
        .replace("/** @type {any} */ ", "")
        .replace("/** @type {any[]} */ ", "")
}

fn words_of(code: &str) -> Vec<String> {
    let code = code.replace("...", " ");
    let paths = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.');
    paths.filter_map(|path| path.split('.').next()).map(String::from).collect()
}

/// The names that a file imports from `module`.
pub(super) fn imported_from<'a>(source: &'a str, module: &str) -> Vec<&'a str> {
    let before = source.split_once(&format!("}} from \"{module}\";")).map_or("", |(before, _)| before);
    let list = before.rsplit('{').next().unwrap_or_default();
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect()
}

/// The declarations that the unnamed ones lead to, in their order, and every word that those mention.
pub(super) fn link(declarations: &[Declaration]) -> (String, FxHashSet<&str>) {
    let mut mentioned = FxHashSet::default();
    let is_reached = |declaration: &Declaration, mentioned: &FxHashSet<&str>| {
        declaration.name.as_deref().is_none_or(|name| mentioned.contains(name))
    };
    loop {
        let reached: Vec<_> = declarations.iter().filter(|declaration| is_reached(declaration, &mentioned)).collect();
        let known = mentioned.len();
        mentioned.extend(reached.iter().flat_map(|declaration| &declaration.mentions).map(String::as_str));
        if mentioned.len() == known {
            let texts: Vec<&str> = reached.iter().map(|declaration| declaration.text.as_str()).collect();
            return (texts.join("\n\n") + "\n", mentioned);
        }
    }
}
