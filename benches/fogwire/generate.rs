//! From a loaded graph to WGSL text, beside the time that naga takes just to read that text.

use crate::graphs::{Shape, maths, project};
use crate::measure::{report, side_by_side, time, wanted};
use fogwire::codegen::wgsl;
use fogwire::compile::{Options, compile};

pub fn run() {
    for (shape, count) in
        [Shape::Deep, Shape::Wide].into_iter().flat_map(|shape| [1_000, 10_000, 100_000].map(|count| (shape, count)))
    {
        let name = format!("generate_{shape:?}_{count}").to_lowercase();
        if wanted(&name) {
            let project = project(maths(count, 1, shape));
            let generate = || wgsl(&compile(project.source(), &Options::default())).text;
            let text = generate();
            let times = side_by_side(
                100_000 / count,
                || time(generate),
                || time(|| naga::front::wgsl::parse_str(&text).expect("it is valid")),
            );
            report(&name, times, "naga parsing the same shader", None);
        }
    }
}
