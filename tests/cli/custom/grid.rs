//! Python functions as queue orders, and Python classes as whole policies.

use super::{RUN, assert_same_rows, rows_of, statuses};
use crate::sandbox::Sandbox;

/// One site; and then several, with every complication.
const SCENARIOS: &str = "
[[scenarios]]
job_count = 400
load = 0.95
[[scenarios]]
job_count = 400
sites = 3
speed_ratio = 2
load = 0.95
software_share = 0.3
deadline_share = 0.5
fault_rate = 0.1
outage_rate = 0.2
link_rate = 0.2
";

const SHORTEST: &str = "def mine(jobs, now): return jobs['estimate']";

const FCFS: &str = "
import numpy as np

class mine:
    def decide(self, view):
        sites, free = view.sites, view.sites['free']
        busy = np.bincount(view.running['site'], view.running['width'], len(free))
        assert ((free + busy == sites['up']) | (free == 0)).all()
        assert (view.jobs['submit'] <= view.now).all() and (view.running['limit'] > view.now).all()
        for job, (width, software) in enumerate(zip(view.jobs['width'], view.jobs['software'])):
            fits = (width <= free) & (software & ~sites['software'] == 0)
            if not fits.any():
                break
            site = np.where(fits, sites['speed'], 0).argmax()
            free[site] -= width
            yield (job, site) if job % 2 else job
";

fn with_python(algorithms: &[&str], source: &str) -> Sandbox {
    let sandbox = Sandbox::with_experiment(&format!(
        "study = 'grid'\ninstances = 2\nalgorithms = {algorithms:?}\n{SCENARIOS}\
         [custom.mine]\npython = 'mine.py:mine'"
    ));
    sandbox.write("mine.py", source);
    sandbox
}

/// Checks that each algorithm gives the same rows with `mine` as with `original` in its place.
fn assert_is_a_copy(source: &str, original: &str, algorithms: &[&str]) {
    let originals: Vec<String> = algorithms.iter().map(|it| it.replace("mine", original)).collect();
    let all = originals.iter().map(String::as_str).chain(algorithms.iter().copied());
    let sandbox = with_python(&Vec::from_iter(all), source);
    sandbox.ok("run sweep.toml --out out --threads 2");
    for (copy, original) in algorithms.iter().zip(&originals) {
        assert_same_rows(&sandbox, copy, original);
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_copy_of_shortest_first_gives_its_rows() {
    let uses = ["easy(order=mine)", "fcfs(order=mine)", "least-backlog(local=easy(order=mine))"];
    assert_is_a_copy(SHORTEST, "shortest", &uses);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_order_sees_deadlines_and_breaks_ties_by_arrival() {
    assert_is_a_copy(
        "def mine(jobs, now): return jobs['deadline']",
        "deadline",
        &["easy(order=mine)"],
    );
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_copy_of_fcfs_gives_its_rows() {
    assert_is_a_copy(FCFS, "fcfs", &["mine", "least-backlog(local=mine)"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_order_takes_parameters_and_a_seed_and_repeats_exactly() {
    let source = "
import numpy as np
def mine(jobs, now, seed, noise):
    assert list(jobs) == ['submit', 'width', 'estimate', 'user', 'deadline']
    return jobs['estimate'] + noise * np.random.default_rng(seed).random(len(jobs['user']))";
    let sandbox =
        with_python(&["easy(order=shortest)", "easy(order=mine(noise=[0, 9999]))"], source);
    sandbox.ok(RUN);
    assert_same_rows(&sandbox, "easy(order=mine(noise=0))", "easy(order=shortest)");
    let noisy = |folder| rows_of(&sandbox, folder, "easy(order=mine(noise=9999))");
    assert_ne!(noisy("out"), rows_of(&sandbox, "out", "easy(order=shortest)"));
    sandbox.ok("run sweep.toml --out again --threads 2");
    assert_eq!(noisy("again"), noisy("out"));
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_order_is_recomputed_after_an_edit_and_needs_trust_to_replay() {
    let sandbox = with_python(&["easy", "easy(order=mine)"], SHORTEST);
    sandbox.ok(RUN);
    assert!(sandbox.ok(RUN).stderr.contains("computing 0"));
    sandbox.fails("replay out --worst 'easy(order=mine)'", &["mine.py:mine", "--trust"]);
    sandbox.edit("mine.py", "estimate", "width");
    assert!(sandbox.ok(RUN).stderr.contains("reusing 4, computing 4"));
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_order_that_goes_wrong_fails_its_rows_with_the_cause() {
    for (result, status, cause) in [
        ("[1]", "invalid-plan", "it gave 1 scores for"),
        ("None", "invalid-plan", "an array of scores, not None or null"),
        ("jobs['width'] * float('nan')", "invalid-plan", "it gave NaN for a job"),
        ("jobs['run']", "exception", "KeyError: 'run'"),
    ] {
        let source = format!("def mine(jobs, now): return {result}");
        let sandbox = with_python(&["easy(order=mine)"], &source);
        sandbox.fails(RUN, &["at time", cause]);
        assert_eq!(statuses(&sandbox, "easy(order=mine)"), [status; 4]);
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_policy_that_goes_wrong_fails_its_rows_with_the_cause() {
    for (result, cause) in [
        ("[]", "waiting for ever"),
        ("[99]", "position 99 of `view.jobs`"),
        ("[0, 0]", "position 0 twice"),
        ("[(0, 7)]", "cannot start on site 7"),
        ("range(len(view.jobs['id']))", "cannot start on any site"),
        ("view.jobs['width'] > 0", "the number of a job, not true"),
    ] {
        let source = format!("class mine:\n    def decide(self, view): return {result}");
        with_python(&["mine"], &source).fails(RUN, &["invalid-plan", cause]);
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_alone_is_easy_s_order_and_a_class_is_no_order() {
    let sandbox = with_python(&["easy(order=shortest)", "mine"], SHORTEST);
    sandbox.ok(RUN);
    assert_same_rows(&sandbox, "mine", "easy(order=shortest)");
    with_python(&["easy(order=mine)"], FCFS).fails(RUN, &["a class is a whole policy"]);
}

#[test]
fn an_order_is_a_known_word_or_a_function_that_no_word_hides() {
    with_python(&["easy(order=mien)"], "").fails(RUN, &["did you mean `mine`?"]);
    with_python(&["easy(order=shortets)"], "").fails(RUN, &["did you mean `shortest`?"]);
    with_python(&["easy(order=f1(x=1))"], "").fails(RUN, &["`f1` takes no parameters"]);
    let hidden = with_python(&["easy(order=wfp3)"], "");
    hidden.edit("sweep.toml", "custom.mine", "custom.wfp3");
    hidden.fails(RUN, &["the name `wfp3` is taken"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_function_of_the_past_predicts_as_the_built_in_does() {
    let last_two = "
def mine(job, past):
    assert len(past['run']) <= 100 and (past['user'] == job['user']).all()
    return past['run'][-2:].sum() // 2 if len(past['run']) > 1 else job['estimate']
";
    let policies = ["easy(predict=last-two)", "easy(predict=mine)"];
    let sandbox = with_python(&policies, last_two);
    sandbox.ok(RUN);
    assert_same_rows(&sandbox, policies[0], policies[1]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_orders_and_policies_see_a_clusters_nodes() {
    let source = "
def order(jobs, now):
    assert (jobs['memory'] > 0).all() and (jobs['gpus'] <= 4 * jobs['nodes']).all()
    return jobs['estimate']

class first_come:
    def decide(self, view):
        assert view.nodes['cpus'].sum() == view.sites['free'][0]
        return [job for job, fits in enumerate(view.jobs['fits']) if fits]
";
    let sandbox = Sandbox::with_experiment(
        "study = 'grid'\ninstances = 2\n\
         algorithms = ['easy(order=shortest)', 'easy(order=order)', 'first_come']\n\
         [[scenarios]]\nnodes_file = 'nodes.csv'\njob_count = 300\nload = 0.9\n\
         [custom.order]\npython = 'mine.py:order'\n\
         [custom.first_come]\npython = 'mine.py:first_come'",
    );
    sandbox.write("nodes.csv", "count,cpus,memory,gpus\n6,8,32000,0\n2,16,64000,4");
    sandbox.write("mine.py", source);
    sandbox.ok(RUN);
    assert_same_rows(&sandbox, "easy(order=shortest)", "easy(order=order)");
}
