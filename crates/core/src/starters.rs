//! What a study brings for users to start from: experiments, and a first algorithm in Python.

/// An experiment that comes with a study.
#[derive(Debug)]
pub struct Builtin {
    /// The name that `run` accepts in place of a file.
    pub name: &'static str,
    /// The experiment, in TOML. Its first line is a comment that says what it is for.
    pub text: &'static str,
}

impl Builtin {
    /// What it is for, in a line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_matches(['#', ' ', '.'])
    }
}

/// A [`Builtin`] for each name, from the file `experiments/NAME.toml` of the calling crate.
#[macro_export]
macro_rules! experiments {
    ($($name:literal),* $(,)?) => {
        &[$($crate::Builtin {
            name: $name,
            text: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"), "/experiments/", $name, ".toml"
            )),
        }),*]
    };
}

/// The algorithm that `init --python` gives a user to edit.
#[derive(Debug, Clone, Copy)]
pub struct Template {
    /// The contents of the Python file that is written.
    pub script: &'static str,
    /// The function or class in it that the experiment names.
    pub callable: &'static str,
    /// How the experiment lists it among its algorithms, under the name `mine`.
    pub algorithm: &'static str,
    /// A cap on the instances of each scenario, so that a first run in Python ends soon.
    pub most_instances: u64,
}
