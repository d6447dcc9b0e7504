//! Python classes as proportional-share schedulers.

use super::{RUN, assert_same_rows, statuses};
use crate::sandbox::Sandbox;

const SMOOTH_WRR: &str = "
import numpy as np

class Mine:
    def __init__(self, weights):
        self.weights = weights
        self.counters = np.zeros_like(weights)

    def pick(self):
        self.counters += self.weights
        present = np.flatnonzero(self.weights)
        best = present[self.counters[present].argmax()]
        self.counters[best] -= self.weights.sum()
        return best

    def join(self, client, weight):
        self.weights[client] = weight

    def leave(self, client):
        self.weights[client] = 0

    reweight = join
";

/// An experiment with one scenario of fixed clients, and then two with churn.
fn with_class(source: &str) -> Sandbox {
    let sandbox = Sandbox::with_experiment(
        "study = 'share'\ninstances = 1\nalgorithms = ['smooth-wrr', 'mine']\n\
         [[scenarios]]\nclients = 12\npicks = 5000\nchurn = [0, 0.01, 0.5]\n\
         [custom.mine]\npython = 'mine.py:Mine'",
    );
    sandbox.write("mine.py", source);
    sandbox
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_copy_of_smooth_wrr_gives_its_rows_under_churn() {
    let sandbox = with_class(SMOOTH_WRR);
    sandbox.ok("run sweep.toml --out out --threads 2 --instances 3");
    assert_same_rows(&sandbox, "mine", "smooth-wrr");
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_class_needs_only_pick_for_fixed_clients() {
    let sandbox =
        with_class("class Mine:\n  def __init__(s, weights): pass\n  def pick(s): return 0");
    sandbox.fails(RUN, &["has no attribute"]);
    assert_eq!(statuses(&sandbox, "mine"), ["ok", "exception", "exception"]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_class_that_goes_wrong_fails_its_rows_with_the_cause() {
    for (wrong, status, cause) in [
        ("return 12", "invalid-plan", "picked client 12"),
        ("return None", "invalid-plan", "the number of a client, not None or null"),
        ("raise KeyError(7)", "exception", "KeyError: 7"),
        ("__import__('os')._exit(3)", "crash", "exit status: 3"),
    ] {
        let sandbox = with_class(&SMOOTH_WRR.replace("return best", wrong));
        sandbox.fails(RUN, &[cause]);
        assert_eq!(statuses(&sandbox, "mine"), [status; 3]);
    }
    with_class("class Mine: pass").fails(RUN, &["cannot start", "a method `pick`"]);
}
