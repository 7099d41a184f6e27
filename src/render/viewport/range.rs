//! The range of values that a preview tells apart, from the values that it has.

/// Values this large are the sky's depth or position, beside which all others would look the same.
const FAR: f32 = 1e5;
/// A few values that are this many times the rest, as beside a division by 0, are left out of the range.
const OUTLIER: f32 = 8.0;
/// How far rounding may take a value past an end of its range, as a share of that.
const SLACK: f32 = 0.002;

/// The lowest and the highest value that a preview tells apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueRange {
    pub low: f32,
    pub high: f32,
    /// Whether a few values are below it, and whether a few are above.
    pub is_exceeded: [bool; 2],
}

impl ValueRange {
    /// That of a colour, which is shown as it is.
    pub const UNIT: ValueRange = ValueRange { low: 0.0, high: 1.0, is_exceeded: [false; 2] };

    /// The `range` of `preview_color`.
    pub(super) fn for_shader(self, width: u8) -> [f32; 3] {
        [self.low, self.high, width.into()]
    }
}

/// The least and the greatest of a picture's finite components.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    least: f32,
    greatest: f32,
    /// Whether lower ones were left out, and whether higher ones were.
    has_outliers: [bool; 2],
}

impl Extent {
    /// From the least and the greatest in each block of a picture. `None` if no block has a finite value.
    pub fn of(blocks: impl Iterator<Item = [f32; 2]>) -> Option<Extent> {
        let all: Vec<[f32; 2]> = blocks.filter(|[least, greatest]| least <= greatest).collect();
        let near: Vec<[f32; 2]> = all.iter().copied().filter(|ends| ends.iter().all(|end| end.abs() < FAR)).collect();
        let blocks = if near.is_empty() { &all } else { &near };
        let least = -without_outliers(blocks.iter().map(|[least, _]| -least).collect())?;
        let greatest = without_outliers(blocks.iter().map(|[_, greatest]| *greatest).collect())?;
        let has_outliers = [all.iter().any(|ends| ends[0] < least), all.iter().any(|ends| ends[1] > greatest)];
        Some(Extent { least, greatest, has_outliers })
    }

    pub fn union(self, other: Extent) -> Extent {
        Extent {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
            has_outliers: [0, 1].map(|end| self.has_outliers[end] || other.has_outliers[end]),
        }
    }

    /// The value, if there is only one.
    pub fn constant(self) -> Option<f32> {
        (self.is_even() && self.has_outliers == [false; 2]).then_some(self.greatest)
    }

    fn is_even(self) -> bool {
        self.greatest - self.least <= 1e-5 * self.greatest.abs()
    }

    /// A range of round numbers that holds it.
    pub fn range(self, width: u8) -> ValueRange {
        let Extent { least, greatest, has_outliers } = self;
        let high = round_up(greatest.max(1.0));
        let size = greatest.max(-least);
        let (low, high) = if least >= -SLACK && high == 1.0 {
            (0.0, 1.0)
        } else if width > 1 {
            // Zero stays black in a colour, and is in the middle for a direction.
            let high = round_up(size.max(1.0));
            (if least < -SLACK * high { -high } else { 0.0 }, high)
        } else if greatest - least < size / 2.0 && !self.is_even() {
            let step = round_step((greatest - least) / 4.0);
            ((least / step).floor() * step, (greatest / step).ceil() * step)
        } else if least < -SLACK {
            (-round_up(-least), if greatest > 0.0 { high } else { 0.0 })
        } else {
            (0.0, high)
        };
        ValueRange { low: low.max(f32::MIN), high: high.min(f32::MAX), is_exceeded: has_outliers }
    }
}

/// The greatest of some values, unless it is an outlier.
fn without_outliers(mut values: Vec<f32>) -> Option<f32> {
    let greatest = values.iter().copied().reduce(f32::max)?;
    let rank = values.len() * 95 / 100;
    let usual = values.select_nth_unstable_by(rank, f32::total_cmp).1.max(1.0);
    Some(if greatest > OUTLIER * usual { usual } else { greatest })
}

fn round_up(value: f32) -> f32 {
    first_multiple(value / (1.0 + SLACK), &[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0])
}

fn round_step(value: f32) -> f32 {
    first_multiple(value, &[1.0, 2.0, 5.0])
}

/// The least of `factors` times a power of ten that is not below a positive value.
fn first_multiple(value: f32, factors: &[f64]) -> f32 {
    let value = f64::from(value);
    let power = 10.0_f64.powf(value.log10().floor());
    factors.iter().map(|factor| factor * power).find(|round| *round >= value).unwrap_or(10.0 * power) as f32
}
