//! Adds up the GPU time of some of a frame's passes.

use super::gpu::Gpu;
use super::readback::Readback;
use std::time::Duration;

/// Passes after this many go untimed, and the frame has no time.
const MOST_PASSES: u32 = 256;

pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    pub readback: Readback,
    passes: u32,
    nanoseconds_per_tick: f32,
}

impl Timer {
    /// `None` if the adapter cannot time its work.
    pub fn new(gpu: &Gpu) -> Option<Timer> {
        let bytes = MOST_PASSES as usize * 2 * size_of::<u64>();
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: MOST_PASSES * 2,
        };
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Timer {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: gpu.empty_buffer(
                "timestamps",
                bytes,
                wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            ),
            readback: Readback::new(gpu, bytes),
            passes: 0,
            nanoseconds_per_tick: gpu.queue.get_timestamp_period(),
        })
    }

    pub fn time_pass(&mut self) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let first = self.passes * 2;
        self.passes += 1;
        (self.passes <= MOST_PASSES).then(|| wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        if self.passes > 0 {
            encoder.resolve_query_set(&self.queries, 0..self.passes.min(MOST_PASSES) * 2, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback.buffer, 0, self.resolved.size());
        }
    }

    /// `None` until the times have come back.
    pub fn total(&self) -> Option<Duration> {
        let ticks = self.readback.read(|bytes| {
            let stamps: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
            stamps
                .chunks(2)
                .take(self.passes as usize)
                .map(|pair| pair[1].saturating_sub(pair[0]))
                .fold(0, u64::saturating_add)
        });
        let ticks = ticks.filter(|_| (1..=MOST_PASSES).contains(&self.passes))?;
        Some(Duration::from_nanos((ticks as f64 * f64::from(self.nanoseconds_per_tick)) as u64))
    }
}
