//! What a Python function is seen to use.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use gridsweep_core::Dependency;
use gridsweep_external::Workers;

use crate::folder::{Folder, UserProgram, call};

/// Calls a program once, and gives what it used.
fn used_by(program: &UserProgram) -> Vec<Dependency> {
    call(program, 0).unwrap();
    program.settle().unwrap()
}

/// The names of the dependencies that a later run finds changed.
fn outdated<'a>(dependencies: &'a [Dependency], later: &UserProgram) -> Vec<&'a str> {
    let changed = dependencies.iter().filter(|it| !later.is_current(it).unwrap());
    changed.map(|dependency| dependency.name.as_str()).collect()
}

const READER: &str = "
import importlib, numpy, early
def plan(x):
    importlib.import_module('tools.' + 'late')
    try:
        open('optional.txt').read()
    except FileNotFoundError:
        pass
    return numpy.loadtxt('weights.txt')
";

fn reader() -> Folder {
    Folder::with(&[
        ("mine.py", READER),
        ("early.py", ""),
        ("tools/late.py", ""),
        ("weights.txt", "1"),
        ("unused.py", ""),
    ])
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_depends_on_what_it_reads_and_imports_and_on_nothing_else() {
    let used = used_by(&reader().function());
    assert!(used.iter().any(|dependency| dependency.name == "package numpy"));
    // Each edit is made in a copy, which also shows that the folder can move.
    for (edited, expected) in [
        ("early.py", vec!["early.py"]),
        ("tools/late.py", vec!["tools/late.py"]),
        ("weights.txt", vec!["weights.txt"]),
        ("optional.txt", vec!["optional.txt"]),
        ("unused.py", vec![]),
    ] {
        let copy = reader();
        copy.write(edited, "2");
        assert_eq!(outdated(&used, &copy.function()), expected);
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_package_on_the_search_path_counts_whole_wherever_it_is_kept() {
    let folder = Folder::with(&[("mine.py", "def plan(x):\n    import solver\n    return 0")]);
    let with_solver = |text: &str| {
        let site = Folder::with(&[("lib/solver/__init__.py", ""), ("lib/solver/core.py", text)]);
        let library = site.path("lib");
        let wrapper = format!("#!/bin/sh\nPYTHONPATH='{}' exec python3 \"$@\"", library.display());
        site.write("python", &wrapper);
        fs::set_permissions(site.path("python"), fs::Permissions::from_mode(0o755)).unwrap();
        site
    };
    let run_in = |site: &Folder| folder.function_in(site.path("python").to_str().unwrap());
    let sites = [with_solver("1"), with_solver("1"), with_solver("2")];
    let used = used_by(&run_in(&sites[0]));
    assert_eq!(outdated(&used, &run_in(&sites[1])), [""; 0]);
    assert_eq!(outdated(&used, &run_in(&sites[2])), ["package solver"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_functions_that_share_a_worker_share_its_packages_and_not_their_data() {
    let folder = Folder::with(&[
        ("reader.py", "import cloudpickle\ndef plan(x): return open('weights.txt').read()"),
        ("other.py", "import cloudpickle\ndef plan(x): return 0"),
        ("weights.txt", "1"),
    ]);
    let workers = Workers::default();
    let [of_reader, of_other] = ["reader.py", "other.py"].map(|file| {
        let used = used_by(&folder.function_among(&workers, "python3", file));
        Vec::from_iter(used.into_iter().map(|dependency| dependency.name))
    });
    assert!(of_reader.contains(&"weights.txt".to_owned()));
    assert_eq!(of_other, ["Python", "other.py", "package cloudpickle", "package numpy"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_does_not_depend_on_its_own_output() {
    let source = "
import tempfile
def plan(x):
    print(x, file=open('log.txt', 'a'))
    with tempfile.TemporaryDirectory() as scratch:
        open(scratch + '/model', 'w').write('1')
        return open(scratch + '/model').read()";
    let folder = Folder::with(&[("mine.py", source)]);
    let used = used_by(&folder.function());
    let later = folder.function();
    used_by(&later);
    assert_eq!(outdated(&used, &later), [""; 0]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_replies_are_refused_if_a_file_changes_under_them() {
    let folder = reader();
    let program = folder.function();
    call(&program, 0).unwrap();
    folder.write("weights.txt", "22");
    let error = program.settle().unwrap_err().to_string();
    assert!(error.contains("`weights.txt` changed during the run"), "{error}");
}
