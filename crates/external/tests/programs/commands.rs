//! Programs that speak the protocol themselves.

use gridsweep_core::{Monitor, Parameters};
use serde_json::json;

use crate::folder::{Folder, UserProgram, call};

/// A script that greets, and then does `step` for each request. There `$x` is the request's number,
/// and `reply` answers with it as the plan.
fn script(greeting: &str, step: &str, at_the_end: &str) -> Folder {
    let text = format!(
        r#"reply() {{ echo "{{\"plan\": $x}}"; }}
        read -r _; echo '{greeting}'
        while read -r request; do
            x=${{request##*\"x\":}}; x=${{x%%.*}}
            {step}
        done
        {at_the_end}"#
    );
    Folder::with(&[("mine.sh", &text)])
}

const PLAIN: &str = r#"{"protocol": 1}"#;

fn assert_is_refused_for_a_surplus(program: &UserProgram) {
    let error = program.settle().unwrap_err().to_string();
    assert!(error.contains("more replies than it had requests"), "{error}");
}

#[test]
fn a_program_that_follows_the_protocol_is_vouched_for_again_and_again() {
    let folder = script(PLAIN, "reply", "");
    let program = folder.script();
    for x in 0..6 {
        assert_eq!(call(&program, x), Ok(json!(x)));
        if x % 2 == 1 {
            assert_eq!(program.settle(), Ok(Vec::new()));
        }
    }
}

#[test]
fn a_surplus_reply_is_caught_wherever_it_comes() {
    for twice_at in [0, 2, 4] {
        let folder = script(PLAIN, &format!("reply; if [ $x = {twice_at} ]; then reply; fi"), "");
        let program = folder.script();
        for x in 0..5 {
            call(&program, x).unwrap();
        }
        assert_is_refused_for_a_surplus(&program);
    }
}

#[test]
fn a_surplus_reply_is_caught_after_the_input_has_ended() {
    let folder = script(PLAIN, "reply", "if [ -n \"$x\" ]; then sleep 1.5; reply; fi");
    let program = folder.script();
    call(&program, 1).unwrap();
    assert_is_refused_for_a_surplus(&program);
}

#[test]
fn neither_a_restart_nor_a_crash_hides_a_surplus_reply() {
    // The crash takes the place of the reply that would have been left over.
    let step = "if [ $x = 3 ]; then exit 1; fi; reply; if [ $x = 0 ]; then reply; fi";
    let folder = script(PLAIN, step, "");
    for calls in [2, 4, 5] {
        let program = folder.script();
        for x in 0..calls {
            let _ = call(&program, x);
        }
        program.restart();
        assert_eq!(call(&program, 9), Ok(json!(9)));
        assert_is_refused_for_a_surplus(&program);
    }
}

#[test]
fn a_crash_alone_costs_no_other_reply() {
    let folder = script(PLAIN, "if [ $x = 2 ]; then exit 3; fi; reply", "");
    let program = folder.script();
    let results: Vec<_> = (0..4).map(|x| call(&program, x).map_err(|it| it.status)).collect();
    assert_eq!(results, [Ok(json!(0)), Ok(json!(1)), Err("crash".into()), Ok(json!(3))]);
    assert_eq!(program.settle(), Ok(Vec::new()));
}

#[test]
fn with_ids_a_surplus_reply_fails_only_the_next_call() {
    let step = r#"id=${request##*\"id\":}; line="{\"plan\": $x, \"id\": $id"
        echo "$line"; if [ $x = 0 ]; then echo "$line"; fi"#;
    let folder = script(r#"{"protocol": 1, "ids": true}"#, step, "");
    let program = folder.script();
    let results: Vec<_> = (0..3).map(|x| call(&program, x).map_err(|it| it.status)).collect();
    assert_eq!(results, [Ok(json!(0)), Err("protocol".into()), Ok(json!(2))]);
    assert_eq!(program.settle(), Ok(Vec::new()));
}

#[test]
fn a_command_is_random_unless_it_says_otherwise() {
    for (greeting, random) in [(PLAIN, true), (r#"{"protocol": 1, "random": false}"#, false)] {
        let folder = script(greeting, "reply", "");
        assert_eq!(folder.script().inspect(&Parameters::new()).unwrap().random, random);
    }
}

#[test]
fn the_source_is_the_same_in_another_folder_and_differs_after_an_edit() {
    let source = |step: &str| {
        let folder = script(PLAIN, step, "");
        folder.script().inspect(&Parameters::new()).unwrap().source
    };
    assert_eq!(source("reply"), source("reply"));
    assert_ne!(source("reply"), source("reply;"));
}

#[test]
fn an_interruption_ends_a_call_without_a_row_and_spares_later_ones() {
    let folder = script(PLAIN, "if [ $x = 0 ]; then touch hung; sleep 600; fi; reply", "");
    let program = folder.script();
    let sign = folder.path("hung");
    let monitor = Monitor::default().cancel_when(move || sign.exists());
    assert!(monitor.interruptible(|| Ok(call(&program, 0))).unwrap().unwrap_err().is_fatal());
    assert_eq!(call(&program, 1), Ok(json!(1)));
}

#[test]
fn showing_the_command_line_starts_nothing() {
    let folder = Folder::with(&[("mine.sh", "touch started")]);
    assert_eq!(folder.script().command_line(), "sh mine.sh");
    assert!(!folder.path("started").exists());
}
