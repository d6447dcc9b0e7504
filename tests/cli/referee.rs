//! What a referee looks for in a paper's methods, tables and figures.

use crate::legible::assert_legible;
use crate::sandbox::Sandbox;

/// Runs an experiment, and makes `entries` from it.
fn with_paper(experiment: &str, entries: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sweep.toml", experiment);
    sandbox.ok("run sweep.toml --out out");
    make(&sandbox, entries);
    sandbox
}

fn make(sandbox: &Sandbox, entries: &str) {
    sandbox.write("paper.toml", format!("results = 'out'\nformats = ['svg']\n{entries}"));
    sandbox.ok("paper paper.toml");
}

fn mapping(instances: u32, algorithms: &str, scenarios: &str) -> String {
    format!(
        "study = 'mapping'\ninstances = {instances}\nalgorithms = [{algorithms}]\n\
         [[scenarios]]\nmachines = 4\n{scenarios}"
    )
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let text = text.replace('~', " ");
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

fn labels(sandbox: &Sandbox, name: &str) -> Vec<String> {
    assert_legible(&sandbox.path(&format!("paper/{name}.svg")))
}

/// The cells of a table's first row of values.
fn first_row(table: &str) -> Vec<&str> {
    table.split("\\midrule\n").nth(1).unwrap().lines().next().unwrap().split(" & ").collect()
}

#[test]
fn the_methods_give_the_generator_and_every_default() {
    let experiment = mapping(3, "'min-min', 'kpb'", "tasks = 8");
    let methods = with_paper(&experiment, "[[methods]]").read("paper/methods.tex");
    assert_has(&methods, &["generator = range", "3,000 if high", "kpb with percent = 20"]);
    assert_has(&methods, &["consistency = inconsistent", "of 0 for delay packets and estimate"]);
    assert_has(
        &methods,
        &["are min-min (Braun et al. 2001) and kpb (", "metric is the makespan: "],
    );
    assert!(!methods.contains("gamma") && !methods.contains("defaults"), "{methods}");
}

#[test]
fn each_study_says_how_it_draws_its_instances() {
    for (study, algorithm, keys, words) in [
        ("share", "stride", "clients = 3", "A period has as many picks"),
        ("grouping", "ungrouped", "jobs = 5", "length = 200"),
        ("grid", "easy", "job_count = 9\nlink_rate = 1", "a site cannot be reached"),
        ("workflow", "heft", "tasks = 9", "In a layered graph"),
        ("workflow", "heft", "tasks = 50\nshape = 'fft'", "fft graph that fits, which has 39."),
        ("workflow", "heft", "tasks = 50\nshape = 'fft'", "have up to 50 tasks"),
    ] {
        let experiment = format!(
            "study = '{study}'\ninstances = 2\nalgorithms = ['{algorithm}']\n[[scenarios]]\n{keys}"
        );
        assert_has(&with_paper(&experiment, "[[methods]]").read("paper/methods.tex"), &[words]);
    }
}

#[test]
fn the_methods_count_the_jobs_that_a_trace_lost() {
    let sandbox = Sandbox::new();
    let job = |id, run, width| {
        format!("{id} {id} 0 {run} {width} -1 -1 {width} 50 -1 1 1 1 1 1 1 -1 -1\n")
    };
    sandbox.write("log.swf", [job(1, 10, 2), job(2, 10, 9), job(3, 70, 1)].concat());
    let scenario = "[[scenarios]]\ntrace = 'log.swf'\nprocessors = 4";
    sandbox.write("sweep.toml", format!("study = 'grid'\nalgorithms = ['easy']\n{scenario}"));
    sandbox.ok("run sweep.toml --out out");
    make(&sandbox, "[[methods]]");
    let sentence = "From the whole of log.swf, for 4 processors, we dropped 1 job (1 with a width \
                    out of range) and cut 1 job at the estimate.";
    assert_has(&sandbox.read("paper/methods.tex"), &[sentence]);
}

#[test]
#[ignore = "needs Python with NumPy"]
fn python_defaults_are_in_the_methods_and_a_wrong_parameter_has_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.py",
        "def plan(etc, kick=3, depth=2.0, by='min'):\n    return etc.argmin(axis=1)\n",
    );
    let custom = "tasks = 8\n[custom.mine]\npython = 'mine.py:plan'";
    sandbox.write("sweep.toml", mapping(3, "'mct',\n'mine(kik=0)'", custom));
    sandbox.fails("run sweep.toml --out out", &["sweep.toml: line 4", "did you mean `kick`?"]);
    sandbox.edit("sweep.toml", "kik", "kick");
    sandbox.ok("run sweep.toml --out out");
    make(&sandbox, "[names]\n'mine(kick=0)' = 'no kicks'\n[[methods]]");
    let sentence = "By “no kicks” we mean mine with kick = 0, by = min and depth = 2.";
    assert_has(&sandbox.read("paper/methods.tex"), &[sentence]);
}

#[test]
fn a_lead_is_underlined_only_if_it_is_shown_against_every_other() {
    // `kpb` with all machines makes the plans of `mct`, so neither can lead the other.
    let algorithms = "'olb', 'mct', 'kpb(percent=100)', 'round-robin'";
    let entries = "[[table]]\nname = 'tied'\nkind = 'values'\n\
                   [[table]]\nname = 'clear'\nkind = 'values'\nalgorithms = ['olb', 'mct']";
    let sandbox = with_paper(&mapping(30, algorithms, "tasks = 40"), entries);
    assert!(!sandbox.read("paper/tied.tex").contains("\\underline"));
    let clear = sandbox.read("paper/clear.tex");
    assert_eq!(clear.matches("\\underline").count(), 2, "{clear}");
    assert!(first_row(&clear)[2].contains("\\underline"), "{clear}");
    assert_has(&clear, &["Means of 30 runs in each scenario."]);
}

#[test]
fn all_that_is_not_shown_to_be_worse_can_be_bold() {
    let entry = "[[table]]\nkind = 'values'\nbold = 'not-worse'";
    // Three pairs can show nothing, and thirty show that `olb` is worse.
    for (instances, is_bold) in [(3, true), (30, false)] {
        let sandbox = with_paper(&mapping(instances, "'olb', 'mct'", "tasks = 40"), entry);
        let table = sandbox.read("paper/values.tex");
        let row = first_row(&table);
        assert_eq!([1, 2].map(|at| row[at].contains("\\textbf")), [is_bold, true], "{table}");
    }
}

#[test]
fn best_known_values_come_from_a_file_and_a_missing_value_is_no_dash() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "1.5,1\n3,1\n");
    sandbox.write("b.csv", "5,2\n3,4\n");
    let scenario = "[[scenarios]]\nfile = ['a.csv', 'b.csv']";
    sandbox
        .write("sweep.toml", format!("study = 'mapping'\nalgorithms = ['olb', 'mct']\n{scenario}"));
    sandbox.ok("run sweep.toml --out out");
    sandbox.write("known.csv", "Records\n\nInstance;Best known\nother/z;7\nA;1,75\n");
    make(&sandbox, "[[table]]\nkind = 'values'\nbest_known = 'known.csv'");
    let table = sandbox.read("paper/values.tex");
    assert_has(&table, &["Best", "known", " & 1.750 & ", " & n/a & ", "ran once"]);
    assert_has(&sandbox.read("paper/values.csv"), &["best_known", ",1.75,"]);

    sandbox.write("known.csv", "instance,best\na,1.2\n");
    sandbox.fails("paper paper.toml", &["1.2 for a.csv, where no plan can beat 1."]);
    sandbox.write("known.csv", "instance,best\nz,7\n");
    sandbox.fails("paper paper.toml", &["line 5", "none of its rows names a scenario"]);
    sandbox.write("known.csv", "instance,best\na,7\na,8\n");
    sandbox.fails("paper paper.toml", &["known.csv: line 3", "has a value already"]);
}

#[test]
fn the_ends_of_a_narrow_interval_are_printed_apart() {
    let experiment = mapping(200, "'mct', 'kpb(percent=75)'", "tasks = 400");
    let sandbox = with_paper(&experiment, "[[table]]\nkind = 'tests'\ndigits = 1");
    let table = sandbox.read("paper/tests.tex");
    let interval = first_row(&table)[3].trim_start_matches("{[}").trim_end_matches(']');
    let (low, high) = interval.split_once(", ").unwrap();
    assert!(low.parse::<f64>().unwrap() < high.parse().unwrap(), "{table}");
}

#[test]
fn a_mark_that_all_would_have_is_said_once() {
    let experiment = mapping(3, "'min-min', 'min-mean', 'bpisg', 'mct'", "tasks = 8");
    let entries = "[[table]]\nname = 'some'\nkind = 'ranking'\n[[table]]\nname = 'all'\n\
                   kind = 'ranking'\nalgorithms = ['min-min', 'min-mean', 'bpisg']";
    let sandbox = with_paper(&experiment, entries);
    assert_eq!(sandbox.read("paper/some.tex").matches("dagger").count(), 3);
    let all = sandbox.read("paper/all.tex");
    assert!(
        !all.contains("dagger") && all.contains("All but min-min are reconstructions"),
        "{all}"
    );
}

#[test]
fn a_trend_has_its_ticks_at_its_data_and_a_place_for_zero() {
    let scenarios = "tasks = [64, 128, 256, 512, 1024, 2048]\n\
                     [[scenarios]]\nmachines = 5\ntasks = 8\nestimate_error = [0, 0.001, 0.01, 0.1]";
    let entries = "[[figure]]\nname = 'sizes'\nkind = 'trend'\nx = 'tasks'\nwidth = 2\n\
                   where = { machines = 4 }\n\
                   [[figure]]\nname = 'errors'\nkind = 'trend'\nx = 'estimate_error'\n\
                   [[figure]]\nname = 'asked'\nkind = 'trend'\nx = 'estimate_error'\nx_scale = 'log'";
    let sandbox = with_paper(&mapping(3, "'mct', 'olb'", scenarios), entries);
    let sizes = labels(&sandbox, "sizes").join("|");
    assert!(sizes.contains("64|256|1024"), "{sizes}");
    for name in ["errors", "asked"] {
        assert_has(&labels(&sandbox, name).join("|"), &["0|0.001|0.01|0.1|", "log scale with 0"]);
    }
}

#[test]
fn an_error_bar_that_reaches_zero_stays_on_its_axis() {
    let scenarios = "tasks = [1, 400]\ngenerator = 'noise'\ntask_heterogeneity = 3";
    let entry = "[[figure]]\nkind = 'trend'\nx = 'tasks'\nrelative = false";
    let sandbox = with_paper(&mapping(2, "'mct', 'olb'", scenarios), entry);
    assert_has(&sandbox.read("paper/trend.csv"), &[",-"]);
    let labels = labels(&sandbox, "trend");
    assert!(labels.contains(&"0".to_owned()) && labels.join(" ").contains("with 0"), "{labels:?}");
}

#[test]
fn only_a_figure_that_explains_them_has_open_markers() {
    let algorithms = "'olb', 'met', 'mct', 'min-min', 'duplex', 'sufferage', 'bpisg', 'rasa'";
    let entries = "[[figure]]\nkind = 'ratios'\n[[figure]]\nkind = 'trend'\nx = 'tasks'";
    let sandbox = with_paper(&mapping(3, algorithms, "tasks = [8, 16]"), entries);
    let open_markers = |name: &str| {
        let svg = sandbox.read(&format!("paper/{name}.svg"));
        svg.lines().filter(|it| it.contains("fill=\"#ffffff\"") && it.contains("stroke=")).count()
    };
    assert!(open_markers("ratios") > 0 && open_markers("trend") == 0);
    assert_has(&labels(&sandbox, "ratios").join(" "), &["Open: not shown", "Bars: 95%"]);
    assert_has(&labels(&sandbox, "trend").join(" "), &["Bars: 95%"]);
}

#[test]
fn a_caption_may_be_latex_and_a_mistyped_key_gets_the_nearest() {
    let entry = "venue = 'compsoc'\n[[figure]]\nkind = 'wins'\nwidth = 'column'\n\
                 latex_caption = 'With $\\beta = 2$~\\cite{braun}'";
    let sandbox = with_paper(&mapping(3, "'olb', 'mct'", "tasks = 8"), entry);
    assert!(sandbox.read("paper/wins.tex").contains("\\caption{With $\\beta = 2$~\\cite{braun}}"));
    assert_has(&sandbox.read("paper/wins.svg"), &["width=\"242pt\""]);

    for (text, parts) in [
        ("[[table]]\nkind = 'values'\ncaptoin = 'a'", ["line 4", "did you mean `caption`?"]),
        ("vneue = 'acm'\n[[methods]]", ["line 2", "did you mean `venue`?"]),
        ("[[table]]\nkind = 'values'\nlatex_caption = \"$\\beta$\"", ["line 4", "single quotes"]),
    ] {
        sandbox.write("paper.toml", format!("results = 'out'\n{text}"));
        sandbox.fails("paper paper.toml", &parts);
    }
}
