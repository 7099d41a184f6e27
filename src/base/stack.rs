//! Room for naga and the drivers, which recurse on long chains of expressions.

/// Only the pages that are used take memory.
const LARGE_STACK_BYTES: usize = 512 << 20;

pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(LARGE_STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
