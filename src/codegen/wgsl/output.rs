//! The text of the core functions as it is written, and which nodes each line has the code of.

/// A line, counted from 0, and the index of a node whose code is in it. A line's own node comes first.
#[derive(Clone, Debug)]
pub struct NodeLine {
    pub line: u32,
    pub node: u32,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub node_lines: Vec<NodeLine>,
    /// The lines of `text`.
    pub lines: usize,
}

impl Output {
    pub fn push_lines(&mut self, lines: &str) {
        self.text += lines;
        self.lines += lines.matches('\n').count();
    }
}
