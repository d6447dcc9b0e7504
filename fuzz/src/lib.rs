//! What the fuzz targets share: files made of an input, and scenarios read from them.

use gridsweep_core::{Draw, Inputs, Seed, Settings, SimdLevel, Study, Value};
use tempfile::TempDir;

/// An instance that needs more memory than this is not built, so that each try stays quick.
const MAX_INSTANCE_BYTES: u64 = 1 << 20;

/// Where one file ends and the next begins, in an input that stands for several.
const SEPARATOR: u8 = 0x1c;

/// The parts of an input, of which there are several if it has separators.
pub fn parts(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == SEPARATOR)
}

/// A folder that lasts for one try.
pub struct Files(TempDir);

impl Default for Files {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Files {
    /// Writes a file, and gives its path.
    pub fn write(&self, name: &str, bytes: &[u8]) -> String {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path.to_str().unwrap().to_owned()
    }
}

/// Reads a scenario with those of the keys that have a value. It may be refused, but if it is not,
/// it must give an instance.
pub fn read_scenario<S: Study>(keys: &[(&str, &str)]) {
    let mut settings = Settings::new(S::about().scenario_keys);
    for &(name, text) in keys.iter().filter(|(_, text)| !text.is_empty()) {
        if settings.set(settings.key("key", name).unwrap(), &Value::parse(text)).is_err() {
            return;
        }
    }
    let options = Settings::new(S::about().options);
    if let Ok((scenario, outline)) = S::scenario(settings, &options, &mut Inputs::default())
        && S::memory(&scenario, outline.size) <= MAX_INSTANCE_BYTES
    {
        let draw = Draw { seed: Seed(1), index: 0, scenario_seed: Seed(2) };
        S::instance(&scenario, draw, &mut S::workspace(SimdLevel::OFF));
    }
}
