//! Timing and reporting.

use fogwire::render::Gpu;
use image::Rgba32FImage;
use std::sync::LazyLock;
use std::time::Instant;

pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|problem| panic!("{problem}")));
    &GPU
}

/// Whether the command line asks for this benchmark.
pub fn wanted(name: &str) -> bool {
    let filters: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// Milliseconds.
pub fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median of each, taken in turns so that both meet the same noise, after one round that is not counted.
/// Each closure gives its own milliseconds, so it can leave its set-up out.
pub fn side_by_side(rounds: usize, mut ours: impl FnMut() -> f64, mut baseline: impl FnMut() -> f64) -> [f64; 2] {
    let (ours, baseline) = (0..=rounds).map(|_| (ours(), baseline())).collect::<Vec<_>>()[1..].iter().copied().unzip();
    [median(ours), median(baseline)]
}

pub fn rms_difference(a: &Rgba32FImage, b: &Rgba32FImage) -> f64 {
    let lanes = a.pixels().zip(b.pixels()).flat_map(|(a, b)| [0, 1, 2].map(|lane| f64::from(a[lane] - b[lane])));
    (lanes.map(|difference| difference * difference).sum::<f64>() / f64::from(3 * a.width() * a.height())).sqrt()
}

/// `adapter` is `None` for work that only the processor does.
pub fn report(name: &str, [ours_ms, baseline_ms]: [f64; 2], baseline: &str, adapter: Option<&Gpu>) {
    let round = |ms: f64| (ms * 1e4).round() / 1e4;
    let line = serde_json::json!({
        "name": name,
        "ours_ms": round(ours_ms),
        "baseline_ms": round(baseline_ms),
        "baseline": baseline,
        "adapter": adapter.map_or("none (CPU)", |gpu| &gpu.info.name),
    });
    println!("{line}");
}
