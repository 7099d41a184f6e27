//! What the session asks of the user, as data. `S` is whatever the answers act on.

use super::files::file_type::FileType;
use crate::base::{Place, Problems};
use std::path::PathBuf;

/// What to do next.
pub type Then<S> = Box<dyn FnOnce(&mut S)>;
pub type ThenWithPath<S> = Box<dyn FnOnce(&mut S, PathBuf)>;

pub enum Prompt<S> {
    Question(Question<S>),
    File(FileRequest<S>),
}

pub struct Question<S> {
    pub title: String,
    pub body: Body,
    /// Enter gives the first and Escape the last.
    pub answers: Vec<Answer<S>>,
}

pub enum Body {
    Text(String),
    /// Text over a list of all the answers but the last.
    List(String),
    /// Problems as the command line prints them.
    Report(String),
}

pub struct Answer<S> {
    pub label: String,
    pub then: Then<S>,
}

pub struct FileRequest<S> {
    pub title: &'static str,
    pub file_type: FileType,
    pub access: Access,
    pub then: ThenWithPath<S>,
}

pub enum Access {
    Read {
        folder: PathBuf,
    },
    /// The chooser asks before it gives the name of a file that exists.
    Write {
        suggested: PathBuf,
    },
}

impl<S> Question<S> {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Question { title: title.into(), body: Body::Text(text.into()), answers: Vec::new() }
    }

    /// One whose answers may be many.
    pub fn list(title: impl Into<String>, text: impl Into<String>) -> Self {
        Question { title: title.into(), body: Body::List(text.into()), answers: Vec::new() }
    }

    /// Says why something that the user asked for did not happen.
    pub fn report(title: impl Into<String>, problems: impl Into<Problems>) -> Self {
        let problems = problems.into();
        let body = match &problems.0[..] {
            // With no line to point at, a sentence reads better than a compiler's report.
            [only] if only.place == Place::File => Body::Text(only.to_string()),
            _ => Body::Report(problems.to_string()),
        };
        Question { title: title.into(), body, answers: Vec::new() }.cancel("OK")
    }

    pub fn answer(mut self, label: impl Into<String>, then: impl FnOnce(&mut S) + 'static) -> Self {
        self.answers.push(Answer { label: label.into(), then: Box::new(then) });
        self
    }

    /// An answer that does nothing.
    pub fn cancel(self, label: &'static str) -> Self {
        self.answer(label, |_| {})
    }
}
