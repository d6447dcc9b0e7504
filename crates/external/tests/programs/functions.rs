//! Python functions, which gridsweep's own worker serves.

use std::fs::File;
use std::process::Command;

use gridsweep_core::tables::{Table, Tables};
use gridsweep_core::{Conduct, Custom, Parameters, Seed, timed};
use gridsweep_external::Workers;
use serde_json::json;

use crate::folder::{Folder, call};

fn folder_with(source: &str) -> Folder {
    Folder::with(&[("mine.py", source)])
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_is_random_only_if_it_takes_a_seed() {
    for (signature, random) in [("x", false), ("x, **rest", false), ("x, *, seed=0", true)] {
        let folder = folder_with(&format!("def plan({signature}): return x"));
        let inspection = folder.function().inspect(&Parameters::new()).unwrap();
        assert_eq!(inspection.random, random, "{signature}");
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_that_forks_answers_once() {
    let folder = folder_with("import os\ndef plan(x):\n    os.fork()\n    return x");
    let program = folder.function();
    for x in 0..20 {
        assert_eq!(call(&program, x), Ok(json!(f64::from(x))));
    }
    program.settle().unwrap();
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_can_use_a_pool_of_processes() {
    let folder = folder_with(
        "import multiprocessing
def double(x): return 2 * x
def plan(x):
    with multiprocessing.get_context('fork').Pool(2) as pool:
        return pool.map(double, [x, 1])",
    );
    assert_eq!(call(&folder.function(), 4), Ok(json!([8.0, 2])));
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_sets_of_strings_have_one_order_in_every_worker() {
    let folder = folder_with("def plan(x): return list({str(n) for n in range(50)})");
    assert_eq!(call(&folder.function(), 0).unwrap(), call(&folder.function(), 0).unwrap());
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_nan_is_an_invalid_plan() {
    let folder = folder_with("import numpy\ndef plan(x): return numpy.array([0, numpy.nan])");
    let plan = call(&folder.function(), 0).unwrap();
    let failure = Custom::indices(&plan, "machine").unwrap_err();
    assert_eq!(failure.status, "invalid-plan");
    assert!(failure.message.contains("NaN"), "{failure}");
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_tracebacks_hold_no_absolute_path() {
    let folder = folder_with(
        "import numpy, pathlib
def plan(x):
    return numpy.load(pathlib.Path(__file__).parent / 'absent.npy')",
    );
    let failure = call(&folder.function(), 0).unwrap_err();
    assert_eq!(failure.status, "exception");
    for part in ["File \"mine.py\", line 3", "File \"numpy/", "'absent.npy'"] {
        assert!(failure.message.contains(part), "{failure}");
    }
    assert!(!failure.message.contains("\"/"), "{failure}");
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_with_too_few_arguments_cannot_start() {
    let folder = folder_with("def plan(): pass");
    let error = folder.function().inspect(&Parameters::new()).unwrap_err().to_string();
    assert!(error.contains("must take (x)"), "{error}");
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_is_given_an_extra_argument_only_if_it_names_it() {
    let asks = folder_with("def plan(x, y): return [x, y]");
    asks.function().inspect(&Parameters::new()).unwrap();
    assert_eq!(call(&asks.function(), 2), Ok(json!([2.0, -1.0])));
    let does_not = folder_with("def plan(x, **rest): return rest");
    assert_eq!(call(&does_not.function(), 2), Ok(json!({})));
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_functions_share_a_worker_and_keep_their_own_modules() {
    let source = "
import os, sys, helpers
def plan(x):
    import late
    return [os.getpid(), helpers.N, late.N, sys.argv]";
    let folder = Folder::with(&[]);
    let workers = Workers::default();
    let programs = [1, 2].map(|version| {
        folder.write(&format!("v{version}/helpers.py"), &format!("N = {version}"));
        folder.write(&format!("v{version}/late.py"), &format!("N = {version}0"));
        folder.write(&format!("v{version}/mine.py"), source);
        folder.function_among(&workers, "python3", &format!("v{version}/mine.py"))
    });
    let process = call(&programs[0], 0).unwrap()[0].clone();
    for _ in 0..2 {
        assert_eq!(call(&programs[1], 0), Ok(json!([process, 2, 20, ["v2/mine.py"]])));
        assert_eq!(call(&programs[0], 0), Ok(json!([process, 1, 10, ["v1/mine.py"]])));
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_runs_the_source_and_not_stale_bytecode() {
    let source = "import rule\ndef plan(x): return [1, rule.N]";
    let folder = Folder::with(&[("mine.py", source), ("rule.py", "N = 1")]);
    let mut compile = Command::new("python3");
    assert!(
        compile.args(["-m", "compileall", "-q"]).arg(folder.path(".")).status().unwrap().success()
    );
    // Bytecode is taken for current if its source has the same size and date.
    for (name, text) in [("mine.py", &*source.replace('1', "2")), ("rule.py", "N = 2")] {
        let date = folder.path(name).metadata().unwrap().modified().unwrap();
        folder.write(name, text);
        File::options().write(true).open(folder.path(name)).unwrap().set_modified(date).unwrap();
    }
    assert_eq!(call(&folder.function(), 0), Ok(json!([2, 2])));
}

#[test]
#[ignore = "needs Python with numba"]
fn python_numba_has_one_thread_and_no_stale_cache_and_its_compiling_is_seen() {
    let folder = folder_with(
        "import numba
from rule import place
@numba.njit(cache=True)
def compiled(x): return place(x)
def plan(x): return [compiled(x if x else 0), numba.get_num_threads()]",
    );
    for answer in [1, 22] {
        folder
            .write("rule.py", &format!("import numba\n@numba.njit\ndef place(x): return {answer}"));
        let program = folder.function();
        // The third call has an integer where the others have a float, so it compiles again.
        for (x, was_cold) in [(1, true), (1, false), (0, true), (0, false)] {
            assert_eq!(call(&program, x), Ok(json!([answer, 1])));
            assert_eq!(program.review().unwrap().was_cold, was_cold);
        }
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_global_generators_are_seeded_from_the_row_and_a_draw_is_seen() {
    for draw in ["random.random()", "numpy.random.rand()"] {
        let folder = folder_with(&format!(
            "import numpy, random\nAT_IMPORT = {draw}\n\
             def plan(x): return [AT_IMPORT, x and {draw}]"
        ));
        let program = folder.function();
        call(&program, 0).unwrap();
        assert_eq!(program.review(), Ok(Conduct { was_cold: true, drew: false }));
        let plan = call(&program, 1).unwrap();
        assert_eq!(program.review(), Ok(Conduct { was_cold: false, drew: true }));
        assert_eq!(call(&folder.function(), 1).unwrap(), plan);
        let arguments = Tables(vec![Table::number("x", 1.0)]);
        assert_ne!(program.call(arguments, &Parameters::new(), Seed(8)).unwrap(), plan);
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_is_charged_neither_its_loading_nor_the_writing_of_its_plan() {
    let folder = folder_with(
        "import time
time.sleep(0.3)
class Plan:
    def tolist(self): return time.sleep(0.3) or [0]
def plan(x): return Plan()",
    );
    let program = folder.function();
    program.inspect(&Parameters::new()).unwrap();
    program.restart();
    let start = std::time::Instant::now();
    let (plan, charged) = timed(|| call(&program, 0));
    assert_eq!(plan, Ok(json!([0])));
    assert!((start.elapsed() - charged).as_secs_f64() >= 0.6);
}
