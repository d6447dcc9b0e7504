//! Python functions that plan a whole instance.

use super::{RUN, experiment, rows_of, statuses};
use crate::sandbox::{Sandbox, finish};

fn python(source: &str) -> Sandbox {
    let sandbox = Sandbox::with_experiment(&experiment("python = 'mine.py:schedule'"));
    sandbox.write("mine.py", source);
    sandbox
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_prints_are_harmless_and_a_traceback_is_shown_once() {
    let sandbox = python(
        "import os
print('loading')
def schedule(etc, seed, scale=1):
    print({'plan': 1}); os.system('echo sub'); etc *= 0
    return [0, 0, 1 // scale]",
    );
    sandbox.edit("sweep.toml", "'mine'", "'mine(scale=[1, 0])'");
    let printed = sandbox.fails(RUN, &["mine.py\", line 5", "ZeroDivisionError", "4 rows failed"]);
    assert_eq!(printed.stderr.matches("Traceback").count(), 1);
    assert!(!printed.stdout.contains("loading"));
    assert_eq!(statuses(&sandbox, "mine(scale=1)"), ["ok"; 4]);
    assert_eq!(statuses(&sandbox, "mine(scale=0)"), ["exception"; 4]);
    sandbox.edit("sweep.toml", "scale=", "scael=");
    sandbox.fails(RUN, &["did you mean `scale`?"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_mistakes_are_named() {
    python("def schedule(etc:\n").fails(RUN, &["cannot start", "SyntaxError"]);
    python("import absent_module").fails(RUN, &["cannot start", "absent_module"]);
    python("def schedule(etc): pass").fails(RUN, &["invalid-plan"]);
    python("def schedule(etc): return [0, float('nan'), 0]").fails(RUN, &["invalid-plan", "NaN"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_rows_are_recomputed_after_an_edit_to_what_the_function_used() {
    let sandbox = python(
        "import early
def schedule(etc):
    late = __import__('la' + 'te')
    return [early.A, late.B, int(open('choice.txt').read())]",
    );
    let files = [
        ("early.py", "A = 0", 4),
        ("late.py", "B = 0", 4),
        ("choice.txt", "0", 4),
        ("unused.py", "0", 0),
    ];
    for (file, text, _) in files {
        sandbox.write(file, text);
    }
    sandbox.ok(RUN);
    for (file, _, computed) in files {
        sandbox.edit(file, "0", "1");
        let said = sandbox.ok(RUN).stderr;
        assert!(said.contains(&format!("computing {computed}")), "{file}: {said}");
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_without_a_seed_runs_once_on_a_file() {
    for (signature, rows) in [("etc", 1), ("etc, seed", 5)] {
        let sandbox = python(&format!("def schedule({signature}): return [0, 1]"));
        sandbox.edit("sweep.toml", "tasks = 3\nmachines = 2", "file = 'etc.csv'\nrepeats = 5");
        sandbox.write("etc.csv", "1.5,2\n3,4\n");
        sandbox.ok(RUN);
        assert_eq!(rows_of(&sandbox, "out", "mine").len(), rows);
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_that_names_the_ready_times_is_given_them() {
    let sandbox = python("def schedule(etc, ready): return [len(ready) - 1, ready.sum(), 0]");
    sandbox.ok(RUN);
    assert_eq!(statuses(&sandbox, "mine"), ["ok"; 4]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_rows_follow_the_environment_variables_that_the_function_asks_for() {
    let sandbox = python(
        "import os
def schedule(etc):
    copy = dict(os.environ)
    return [int(os.getenv('A', 0)), int(os.environ.get('B', 0)), int(os.environ['C'])]",
    );
    for (name, computed) in [("FIRST", 8), ("OTHER", 0), ("A", 4), ("B", 4), ("C", 4)] {
        let mut command = sandbox.command(RUN);
        command.env("C", "0").env("OTHER", "0").env(name, "1");
        let said = finish(command, true).stderr;
        assert!(said.contains(&format!("computing {computed}")), "{name}: {said}");
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_without_a_seed_is_told_that_it_gets_no_repeats() {
    let text = super::experiment("python = 'mine.py:schedule'")
        .replace("tasks = 3\nmachines = 2", "file = 'times.csv'\nrepeats = 5");
    let sandbox = Sandbox::with_experiment(&text);
    sandbox.write("times.csv", "4.5,2.5\n3.5,9.5\n7.5,6.5\n");
    sandbox.write("mine.py", "def schedule(etc): return etc.argmin(axis=1)");
    assert!(sandbox.ok(RUN).stderr.contains("`mine` takes no `seed`"));
}
