//! Errors and warnings, each tied to a file and a place in it.

use super::outline::Outline;
use super::{Kind, Location, Name};
use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::fmt;
use std::ops::Range;

/// A report stops here: past this, one cause is repeating itself.
const MOST_REPORTED: usize = 200;
const MOST_LISTED: usize = 20;

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// Nothing is exported.
    Error,
    /// The result may not be what was meant.
    Warning,
}

/// Where in its file a [`Problem`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The file as a whole.
    File,
    /// Bytes of the file's text.
    Span(Range<usize>),
    /// Field names, map keys and list indices from the top of a RON file, such as `nodes`, `fade`, `inputs`, `x`.
    Path(Vec<Name>),
}

/// An error or a warning. It prints as a report that quotes the line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// Error or warning.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The file that it is in.
    pub file: Option<Location>,
    /// Where in that file.
    pub place: Place,
}

impl Problem {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Problem { severity: Severity::Error, message: message.into(), help: None, file: None, place: Place::File }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Problem { severity: Severity::Warning, ..Problem::error(message) }
    }

    pub(crate) fn in_file(self, file: &Location) -> Self {
        Problem { file: Some(file.clone()), ..self }
    }

    #[doc(hidden)]
    pub fn at<S: AsRef<str>>(self, path: impl IntoIterator<Item = S>) -> Self {
        Problem { place: Place::Path(path.into_iter().map(Name::new).collect()), ..self }
    }

    pub(crate) fn at_span(self, span: Range<usize>) -> Self {
        Problem { place: Place::Span(span), ..self }
    }

    pub(crate) fn at_node(self, node: &str) -> Self {
        self.at(["nodes", node])
    }

    pub(crate) fn at_port(self, node: &str, port: &str) -> Self {
        self.at(["nodes", node, "inputs", port])
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Problem { help: Some(help.into()), ..self }
    }

    /// Adds "did you mean", given what [`closest`] found.
    pub(crate) fn suggest(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.with_help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Adds the one of `known` that `typed` is a misspelling of, or else a list of them.
    pub(crate) fn offer<'a>(self, typed: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.collect();
        let listed = &known[..known.len().min(MOST_LISTED)];
        match closest(typed, known.iter().copied()) {
            None if !listed.is_empty() => self.with_help(format!(
                "the choices are `{}`{}",
                listed.join("`, `"),
                if known.len() > MOST_LISTED { " and more" } else { "" }
            )),
            meant => self.suggest(meant),
        }
    }

    /// Restates a problem with another file as one of `file`, which refers to it. Give it a place next.
    pub(crate) fn seen_from(self, file: &Location) -> Self {
        let message = match &self.file {
            Some(cause) => format!("{cause}: {}", self.message),
            None => self.message,
        };
        Problem { message, file: Some(file.clone()), place: Place::File, ..self }
    }

    /// Whether it stops an export, as a warning does not.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The id of the node that has the problem.
    #[doc(hidden)]
    pub fn node(&self) -> Option<&Name> {
        self.key_after(0, "nodes")
    }

    /// The input of [`Problem::node`] that has the problem.
    #[doc(hidden)]
    pub fn port(&self) -> Option<&Name> {
        self.key_after(2, "inputs")
    }

    /// The name of the parameter that has the problem.
    #[doc(hidden)]
    pub fn param(&self) -> Option<&Name> {
        self.key_after(0, "params")
    }

    fn key_after(&self, index: usize, field: &str) -> Option<&Name> {
        let Place::Path(path) = &self.place else { return None };
        path.get(index + 1).filter(|_| path[index] == field)
    }

    /// The message, led by the node and port if it has them.
    pub fn headline(&self) -> String {
        if let (Some(preset), Place::Path(path)) = (self.key_after(0, "presets"), &self.place) {
            let param = path.get(2).map(|param| format!(", parameter `{param}`")).unwrap_or_default();
            return format!("preset `{preset}`{param}: {}", self.message);
        }
        match (self.node(), self.port(), self.param()) {
            (Some(node), Some(port), _) => format!("node `{node}`, input `{port}`: {}", self.message),
            (Some(node), ..) => format!("node `{node}`: {}", self.message),
            (.., Some(param)) => format!("parameter `{param}`: {}", self.message),
            _ => self.message.clone(),
        }
    }

    fn render(&self, source: Option<&(String, Outline)>) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let file = self.file.as_ref().map(Location::to_string);
        let located = source.and_then(|(text, outline)| {
            let span = match &self.place {
                Place::File => None,
                Place::Span(span) => Some(span.clone()),
                Place::Path(path) => outline.nearest(path).map(|entry| entry.span.clone()),
            }?;
            let first_line = text.get(span.clone())?.lines().next().unwrap_or_default();
            Some((text, span.start..span.start + first_line.len()))
        });
        let mut group = annotate_snippets::Group::with_title(level.primary_title(self.headline()));
        group = match (&file, located) {
            (Some(file), Some((text, span))) => {
                // The renderer's time grows with the text it is given, so it gets one line.
                let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
                let end = text[span.end..].find('\n').map_or(text.len(), |length| span.end + length);
                let snippet = Snippet::source(&text[start..end])
                    .line_start(1 + text[..start].bytes().filter(|&byte| byte == b'\n').count())
                    .path(file)
                    .annotation(AnnotationKind::Primary.span(span.start - start..span.end - start));
                group.element(snippet)
            }
            (Some(file), None) => group.element(Origin::path(file)),
            (None, _) => group,
        };
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        Renderer::plain().render(&[group])
    }
}

/// One line, for places where a full report does not fit.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        f.write_str(&self.headline())?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Problem {}

/// Several problems. Displays as a full report, with each one's line, column and source text.
#[derive(Clone, Default, PartialEq)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// Whether any of them is more than a warning.
    pub fn has_errors(&self) -> bool {
        self.0.iter().any(Problem::is_error)
    }

    /// The warnings if there are no errors, and everything as the error if there are.
    pub(crate) fn into_result(self) -> Result<Problems, Problems> {
        if self.has_errors() { Err(self) } else { Ok(self) }
    }
}

/// Keeps the first of equal problems.
impl FromIterator<Problem> for Problems {
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        Problems(problems.into_iter().collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect())
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Problems(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut sources = FxHashMap::default();
        for problem in self.0.iter().take(MOST_REPORTED) {
            let source = problem.file.as_ref().filter(|_| problem.place != Place::File).and_then(|file| {
                let read = || {
                    let text = file.read_text(Kind::Graph).or_else(|_| file.read_text(Kind::Scene)).ok()?;
                    let outline = Outline::scan(&text);
                    Some((text, outline))
                };
                sources.entry(file).or_insert_with(read).as_ref()
            });
            writeln!(f, "{}", problem.render(source))?;
        }
        if self.0.len() > MOST_REPORTED {
            writeln!(f, "and {} more", self.0.len() - MOST_REPORTED)?;
        }
        Ok(())
    }
}

/// The same report, so that `unwrap` and `?` in a build script print something readable.
impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Problems {}

/// The known name that `typed` is most likely a misspelling of.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance takes quadratic time, and nobody mistypes a longer name.
    const LONGEST: usize = 100;
    let typed = Some(typed).filter(|typed| typed.len() <= LONGEST)?.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3);
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(typed.len()) <= 4 * allowed)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, name)| distance <= allowed && distance < name.chars().count())
        .min()
        .map(|(_, name)| name)
}
