//! Python functions that plan a whole instance.

use super::{RUN, experiment, statuses};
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
fn python_function_that_names_the_ready_times_is_given_them() {
    let sandbox = python("def schedule(etc, ready): return [len(ready) - 1, ready.sum(), 0]");
    sandbox.ok(RUN);
    assert_eq!(statuses(&sandbox, "mine"), ["ok"; 4]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_rows_are_renewed_after_a_change_that_no_hash_sees() {
    let sandbox = python(
        "import os
def schedule(etc, last=0):
    return [int(os.getenv('FIRST', 0)), os.path.getsize('size.txt'), last]",
    );
    sandbox.edit("sweep.toml", "'mine'", "'mine(last=[0, 1])'");
    let run = |first: &str, size: usize| {
        sandbox.write("size.txt", "x".repeat(size));
        let mut command = sandbox.command(RUN);
        command.env("FIRST", first);
        finish(command, true).stderr
    };
    run("0", 0);
    assert!(run("0", 0).contains("computing 0"));
    for (first, size, archive) in [("1", 0, "out/previous/1"), ("1", 1, "out/previous/2")] {
        let before = sandbox.runs("out");
        let said = run(first, size);
        assert!(said.contains("reusing 4, computing 8"), "{said}");
        assert!(said.contains("gave another result than is stored"), "{said}");
        assert_ne!(sandbox.runs("out"), before);
        assert_eq!(sandbox.runs(archive), before);
        sandbox.ok("clean out");
        assert!(run(first, size).contains("computing 0"));
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_rows_follow_what_a_child_process_reads() {
    let sandbox = python(
        "import multiprocessing
def machine(_): return int(open('machine.txt').read())
def schedule(etc):
    with multiprocessing.Pool(1) as pool: return pool.map(machine, range(3))",
    );
    for (machine, computed) in [("0", 8), ("0", 0), ("1", 4)] {
        sandbox.write("machine.txt", machine);
        let said = sandbox.ok(RUN).stderr;
        assert!(said.contains(&format!("computing {computed}")), "{said}");
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_check_of_reused_rows_takes_a_fortieth_of_them() {
    let sandbox = python("def schedule(etc):\n    print('called')\n    return [0, 0, 1]");
    let calls = |line: &str| sandbox.ok(line).stderr.matches("called").count();
    let run = format!("{RUN} --instances 400");
    // The first call is made twice, since it is not timed.
    assert_eq!(calls(&run), 401);
    assert_eq!(calls(&run), 10);
    assert_eq!(calls(&format!("{run} --fresh")), 401);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_parameters_may_be_pythons_constants() {
    let sandbox = python(
        "def schedule(etc, yes, no, nothing, text):
    assert (yes, no, nothing, text) == (True, False, None, 'None')
    return [0, 0, 1]",
    );
    sandbox.edit(
        "sweep.toml",
        "'mine'",
        r#"'mine(yes=True, no=False, nothing=None, text="None")'"#,
    );
    sandbox.ok(RUN);
    sandbox.ok("verify out --trust");
    sandbox.ok("report out");
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_annotations_are_not_evaluated() {
    let sandbox = python(
        "import sys
source = 'def schedule(etc: Undefined) -> Undefined: return [0, 0, 1]'
exec(source if sys.version_info >= (3, 14) else 'from __future__ import annotations\\n' + source)",
    );
    sandbox.ok(RUN);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_times_get_verdicts_and_are_said_to_be_in_python() {
    let sandbox = python("import time\ndef schedule(etc): return time.sleep(0.01) or [0, 0, 1]");
    assert!(sandbox.ok(&format!("{RUN} --instances 12")).stdout.contains("in Python"));
    assert_ne!(sandbox.json("compare out --metric elapsed_ns")[0]["verdict"], "not comparable");
    sandbox.ok("report out");
    let page = sandbox.read("out/report/index.html");
    assert!(page.contains("in Python") && !page.contains("not comparable"));
}
