//! The random numbers of a particle.
//!
//! They decide where a saved scene's particles are, so they are part of the scene format and come from no library that
//! could change them. `docs/export-manifest.md` states the rule, and each manifest carries the two constants.

/// A wyrand generator.
pub struct ParticleRandom {
    state: u64,
}

impl ParticleRandom {
    pub const INCREMENT: u64 = 0x2d35_8dcc_aa6c_78a5;
    pub const MASK: u64 = 0x8bb8_4b93_962e_acc9;

    /// For one life of one particle. `birth` counts its lives.
    pub(super) fn new(seed: u32, index: u32, birth: u64) -> ParticleRandom {
        // The emitter's seed is the high half of the first state, and the particle's index the low half.
        let mut particle = ParticleRandom { state: u64::from(seed) << 32 | u64::from(index) };
        ParticleRandom { state: particle.next() ^ birth }
    }

    /// From -1 up to, but not at, 1.
    pub(super) fn signed(&mut self) -> f32 {
        loop {
            // The top 63 bits, over 2 to the 62. Rounding to 32 bits can reach 2.
            let doubled = (self.next() >> 1) as f32 / (1u64 << 62) as f32;
            if doubled < 2.0 {
                return doubled - 1.0;
            }
        }
    }

    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(Self::INCREMENT);
        let product = u128::from(self.state) * u128::from(self.state ^ Self::MASK);
        let high = (product >> 64) as u64;
        high ^ product as u64
    }
}
