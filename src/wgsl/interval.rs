//! Arithmetic on numbers that are known only to lie between two others.

/// Exact if its ends are equal. An exact number may be infinite or NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl From<f64> for Interval {
    fn from(number: f64) -> Interval {
        Interval::new(number, number)
    }
}

impl Interval {
    pub const ANY: Interval = Interval::new(f64::NEG_INFINITY, f64::INFINITY);
    /// Also a boolean that may be either.
    pub const UNIT: Interval = Interval::new(0.0, 1.0);

    pub const fn new(low: f64, high: f64) -> Interval {
        Interval { low, high }
    }

    pub fn exact(self) -> Option<f64> {
        (self.low == self.high || self.low.is_nan()).then_some(self.low)
    }

    /// The least that holds both.
    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Applies a function that never falls.
    pub fn map_rising(self, function: impl Fn(f64) -> f64) -> Interval {
        self.combine(self, |x, _| function(x))
    }

    /// Applies any function whose results lie in `range`.
    pub fn map_within(self, range: Interval, function: impl Fn(f64) -> f64) -> Interval {
        self.exact().map_or(range, |number| function(number).into())
    }

    /// Applies a function whose extremes are at the ends of its arguments.
    pub fn combine(self, other: Interval, function: impl Fn(f64, f64) -> f64) -> Interval {
        if let (Some(a), Some(b)) = (self.exact(), other.exact()) {
            return if a.is_nan() || b.is_nan() { f64::NAN } else { function(a, b) }.into();
        }
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| function(a, b)));
        let corners = corners.as_flattened();
        if corners.iter().any(|corner| corner.is_nan()) {
            return Interval::ANY;
        }
        corners.iter().copied().map(Interval::from).reduce(Interval::hull).expect("there are four")
    }

    /// NaN if it is exact and too large for a 32-bit float, so that no later step hides that.
    pub fn without_overflow(self) -> Interval {
        if self.exact().is_some_and(|number| !(number as f32).is_finite()) { f64::NAN.into() } else { self }
    }

    pub fn abs(self) -> Interval {
        let magnitudes = self.combine(self, |x, _| x.abs());
        if self.low < 0.0 && self.high > 0.0 { Interval::new(0.0, magnitudes.high) } else { magnitudes }
    }

    pub fn clamp(self, low: Interval, high: Interval) -> Interval {
        self.combine(low, f64::max).combine(high, f64::min)
    }

    /// 1 if it is surely not 0, 0 if it surely is, and otherwise either.
    pub fn is_true(self) -> Interval {
        if self.low > 0.0 || self.high < 0.0 {
            return 1.0.into();
        }
        self.map_within(Interval::UNIT, |number| f64::from(number != 0.0))
    }

    /// `accept` if it is not 0, and `reject` if it is.
    pub fn select(self, accept: Interval, reject: Interval) -> Interval {
        match self.is_true().exact() {
            Some(0.0) => reject,
            Some(_) => accept,
            None => accept.hull(reject),
        }
    }
}

impl std::ops::Add for Interval {
    type Output = Interval;

    fn add(self, other: Interval) -> Interval {
        self.combine(other, |a, b| a + b)
    }
}

impl std::ops::Sub for Interval {
    type Output = Interval;

    fn sub(self, other: Interval) -> Interval {
        self.combine(other, |a, b| a - b)
    }
}

impl std::ops::Mul for Interval {
    type Output = Interval;

    fn mul(self, other: Interval) -> Interval {
        // An infinite end stands for a large finite number, so 0 times it is 0.
        self.combine(other, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b })
    }
}

impl std::ops::Div for Interval {
    type Output = Interval;

    fn div(self, other: Interval) -> Interval {
        let are_exact = self.exact().is_some() && other.exact().is_some();
        let may_be_zero = other.low <= 0.0 && other.high >= 0.0;
        if may_be_zero && !are_exact { Interval::ANY } else { self.combine(other, |a, b| a / b) }
    }
}
