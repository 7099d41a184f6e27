//! A node's formula, as a Rust closure over its inputs, and how to choose those inputs.

use super::rig::{At, Image};
use fogwire::base::Value;
use glam::{Vec2, Vec3, Vec4};

/// What one input is given.
#[derive(Clone)]
pub enum Feed {
    /// Numbers spread over a range.
    Within(f32, f32),
    /// Unit vectors.
    Unit,
    Fixed(Value),
    /// A value that changes smoothly across the pixels: `ramp`, or a node such as `position`.
    From(&'static str),
}

type Evaluate = Box<dyn Fn(&At, &[Vec4]) -> Vec<Vec4> + Send + Sync>;

pub struct Case {
    pub op: &'static str,
    /// Gives each output from each input. Lanes past a value's width are 0.
    pub evaluate: Evaluate,
    /// Whether the formula is for one lane of a node that treats all alike.
    pub is_lanewise: bool,
    pub feeds: Vec<(&'static str, Feed)>,
    pub tolerance: f32,
    /// Whether the formula has hard edges where the node's are a pixel wide.
    pub is_mask: bool,
}

pub fn case<A>(op: &'static str, formula: impl Formula<A>) -> Case {
    let evaluate = Box::new(move |at: &At, inputs: &[Vec4]| formula.call(at, inputs));
    Case { op, evaluate, is_lanewise: false, feeds: Vec::new(), tolerance: 1e-4, is_mask: false }
}

pub fn lanewise<A>(op: &'static str, formula: impl Formula<A>) -> Case {
    Case { is_lanewise: true, ..case(op, formula) }
}

/// A shape over the whole UV square, with its other inputs changing as usual.
pub fn mask<A>(op: &'static str, formula: impl Formula<A>) -> Case {
    Case { is_mask: true, ..case(op, formula).from("uv", "ramp") }
}

impl Case {
    fn feed(mut self, port: &'static str, feed: Feed) -> Case {
        self.feeds.push((port, feed));
        self
    }

    pub fn within(self, port: &'static str, low: f32, high: f32) -> Case {
        self.feed(port, Feed::Within(low, high))
    }

    pub fn unit(self, ports: &[&'static str]) -> Case {
        ports.iter().fold(self, |case, port| case.feed(port, Feed::Unit))
    }

    pub fn fixed(self, port: &'static str, value: Value) -> Case {
        self.feed(port, Feed::Fixed(value))
    }

    pub fn from(self, port: &'static str, source: &'static str) -> Case {
        self.feed(port, Feed::From(source))
    }

    pub fn roughly(self, tolerance: f32) -> Case {
        Case { tolerance, ..self }
    }
}

/// A closure that takes the node's inputs in order. An [`At`] may come first.
pub trait Formula<Arguments>: Send + Sync + 'static {
    fn call(&self, at: &At, inputs: &[Vec4]) -> Vec<Vec4>;
}

pub trait Argument {
    fn take(at: &At, inputs: &mut impl Iterator<Item = Vec4>) -> Self;
}

impl Argument for At {
    fn take(at: &At, _: &mut impl Iterator<Item = Vec4>) -> At {
        *at
    }
}

macro_rules! arguments {
    ($($ty:ty: $convert:expr),*) => {$(
        impl Argument for $ty {
            fn take(_: &At, inputs: &mut impl Iterator<Item = Vec4>) -> Self {
                $convert(inputs.next().expect("the formula has more inputs than the node"))
            }
        }
    )*};
}

arguments!(
    f32: |v: Vec4| v.x,
    usize: |v: Vec4| v.x as usize,
    Vec2: |v: Vec4| v.truncate().truncate(),
    Vec3: Vec4::truncate,
    Vec4: |v| v,
    Image: |_| Image
);

/// One output, or a tuple of them.
pub trait Outputs {
    fn list(self) -> Vec<Vec4>;
}

macro_rules! outputs {
    ($($ty:ty: $convert:expr),*) => {$(
        impl Outputs for $ty {
            fn list(self) -> Vec<Vec4> {
                vec![$convert(self)]
            }
        }
    )*};
}

outputs!(
    bool: |x: bool| Vec4::X * f32::from(x),
    f32: |x| Vec4::new(x, 0.0, 0.0, 0.0),
    Vec2: |v: Vec2| v.extend(0.0).extend(0.0),
    Vec3: |v: Vec3| v.extend(0.0),
    Vec4: |v| v
);

macro_rules! tuples {
    ($(($($name:ident $value:ident),*))*) => {$(
        impl<F, R: Outputs, $($name: Argument),*> Formula<($($name,)*)> for F
        where
            F: Fn($($name),*) -> R + Send + Sync + 'static,
        {
            fn call(&self, at: &At, inputs: &[Vec4]) -> Vec<Vec4> {
                let mut inputs = inputs.iter().copied();
                $(let $value = $name::take(at, &mut inputs);)*
                assert!(inputs.next().is_none(), "the formula has fewer inputs than the node");
                self($($value),*).list()
            }
        }

        impl<$($name: Outputs),*> Outputs for ($($name,)*) {
            fn list(self) -> Vec<Vec4> {
                let ($($value,)*) = self;
                [$($value.list()),*].concat()
            }
        }
    )*};
}

tuples!((A a) (A a, B b) (A a, B b, C c) (A a, B b, C c, D d) (A a, B b, C c, D d, E e) (A a, B b, C c, D d, E e, G g));
