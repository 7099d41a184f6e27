//! The words for what nodes cost.

use super::drawing::Drawing;
use crate::compile::Cost;

/// Such as "12.5k ops, 96 tex".
pub fn cost_text(cost: Cost) -> String {
    let unit = if cost.operations == 1 { "op" } else { "ops" };
    let reads = if cost.texture_reads > 0 { format!(", {} tex", rounded(cost.texture_reads)) } else { String::new() };
    format!("{} {unit}{reads}", rounded(cost.operations))
}

/// To three digits.
fn rounded(count: u64) -> String {
    let (amount, prefix) = match count {
        0..1000 => return count.to_string(),
        1000..999_500 => (count as f64 / 1e3, "k"),
        _ => (count as f64 / 1e6, "M"),
    };
    let decimals = usize::from(amount < 99.95) + usize::from(amount < 9.995);
    format!("{amount:.decimals$}{prefix}")
}

impl Drawing<'_> {
    /// For a node's title bar, while costs are shown.
    pub fn cost_label(&self, index: usize) -> Option<String> {
        let cost = self.canvas.shows_costs.then(|| self.geometry.cost(index))??;
        (cost.operations > 0).then(|| cost_text(*cost))
    }
}
