//! The graphs that New starts from, in `graphs/new`.

use crate::base::Location;
use crate::document::Graph;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starter {
    Surface,
    Unlit,
    Particle,
    Volume,
    Screen,
    Empty,
}

impl Starter {
    pub const ALL: [Starter; 6] =
        [Starter::Surface, Starter::Unlit, Starter::Particle, Starter::Volume, Starter::Screen, Starter::Empty];

    /// That of its command.
    pub fn label(self) -> &'static str {
        self.texts()[0]
    }

    pub fn summary(self) -> &'static str {
        self.texts()[1]
    }

    fn texts(self) -> [&'static str; 2] {
        match self {
            Starter::Surface => ["New Surface Graph", "A lit material, such as paint, metal or stone"],
            Starter::Unlit => ["New Unlit Graph", "A material whose colour no light changes"],
            Starter::Particle => ["New Particle Graph", "Sprites that change as they age"],
            Starter::Volume => ["New Volume Graph", "A cloud or smoke that fills a box"],
            Starter::Screen => ["New Screen Graph", "An effect over the whole picture"],
            Starter::Empty => ["New Empty Graph", "An output alone, on a plain stage"],
        }
    }

    pub fn graph(self) -> Graph {
        if self == Starter::Empty {
            return Graph::blank();
        }
        let file = Location::Builtin(format!("new/{self:?}").to_lowercase());
        Graph::load(&file).expect("the shipped graphs are valid")
    }
}
