//! The one place where the CPU is asked what it can do.

use fearless_simd::Level;

use crate::{Error, Result, find_named};

/// An instruction set for kernels to run on. Results are the same on all of them.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel(pub Level);

impl SimdLevel {
    /// Only the instructions that every CPU of this kind has.
    pub const OFF: Self = Self(Level::baseline());

    /// What users may ask for. `auto` is the widest level that the CPU has.
    pub const NAMES: [&str; 6] = ["auto", "off", "sse4_2", "avx2", "avx512", "neon"];

    /// The widest level that this CPU has.
    pub fn detect() -> Self {
        Self(Level::new())
    }

    /// The level with one of the [`NAMES`](Self::NAMES), if this CPU has it.
    pub fn named(name: &str) -> Result<Self> {
        let name = Self::NAMES[find_named("SIMD level", name, Self::NAMES)?];
        match name {
            "auto" => return Ok(Self::detect()),
            "off" => return Ok(Self::OFF),
            _ => {}
        }
        let available = Self::available();
        available.iter().copied().find(|level| level.name() == name).ok_or_else(|| {
            let names: Vec<String> = available.iter().map(|level| level.name()).collect();
            Error::new(format!("this CPU lacks `{name}`; its SIMD levels are {}", names.join(", ")))
        })
    }

    /// Every level that this CPU can run, the narrowest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let levels = [
            Some(Self::OFF.0),
            #[cfg(target_arch = "x86_64")]
            best.as_sse4_2().map(Level::Sse4_2),
            #[cfg(target_arch = "x86_64")]
            best.as_avx2().map(Level::Avx2),
            Some(best),
        ];
        let mut levels: Vec<Self> = levels.into_iter().flatten().map(Self).collect();
        levels.dedup_by_key(|level| level.name());
        levels
    }

    /// Its name, such as `avx2` or `off`.
    pub fn name(self) -> String {
        let variant = format!("{:?}", self.0);
        let name = variant.split('(').next().unwrap_or_default().to_lowercase();
        if Self::NAMES.contains(&name.as_str()) { name } else { "off".to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_level_or_says_what_the_cpu_has() {
        let available: Vec<String> =
            SimdLevel::available().into_iter().map(SimdLevel::name).collect();
        for name in &SimdLevel::NAMES[2..] {
            match SimdLevel::named(&name.to_uppercase()) {
                Ok(level) => assert_eq!(level.name(), *name),
                Err(error) => {
                    assert!(!available.iter().any(|other| other == name));
                    assert!(error.to_string().ends_with(&available.join(", ")), "{error}");
                }
            }
        }
        assert_eq!(SimdLevel::named("auto").unwrap().name(), SimdLevel::detect().name());
        assert!(SimdLevel::named("avx3").unwrap_err().to_string().contains("avx2"));
    }
}
