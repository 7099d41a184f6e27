//! Fuzzy search over names.

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

pub struct Fuzzy {
    pattern: Pattern,
    letters: String,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl Fuzzy {
    pub fn new(query: &str) -> Self {
        let words = query.replace('_', " ");
        let pattern = Pattern::new(&words, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        Fuzzy { pattern, letters: letters(query), matcher: Matcher::new(Config::DEFAULT), buffer: Vec::new() }
    }

    /// Higher is better: the whole name, then the start of one, then letters in order. `None` if it does not match.
    pub fn score(&mut self, text: &str) -> Option<u32> {
        let score = self.pattern.score(Utf32Str::new(text, &mut self.buffer), &mut self.matcher);
        if self.letters.is_empty() {
            return score;
        }
        match letters(text).strip_prefix(&self.letters) {
            Some("") => Some(3000),
            Some(rest) => Some(2000 - rest.len().min(100) as u32),
            None => score.map(|score| score.min(1000)),
        }
    }
}

/// `Color Ramp`, `color_ramp` and `colorramp` are one name.
fn letters(text: &str) -> String {
    text.chars().filter(|c| !matches!(c, ' ' | '_')).flat_map(char::to_lowercase).collect()
}
