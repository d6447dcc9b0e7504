//! `paper`, and the library's single figures and tables.

use std::collections::HashMap;
use std::fs;

use gridsweep_library::Library;
use serde_json::json;

use crate::legible::{assert_all_legible, assert_legible};
use crate::sandbox::{Sandbox, assert_near, number};

const TWO_CLASSES: &str = "tasks = [10, 20]\nconsistency = ['consistent', 'inconsistent']";

/// Runs a mapping experiment of 4 machines into `folder`. Its baseline is its first algorithm.
fn run(sandbox: &Sandbox, folder: &str, top: &str, algorithms: &str, scenarios: &str) {
    let text = format!(
        "study = 'mapping'\n{top}\nalgorithms = [{algorithms}]\n\
         [[scenarios]]\nmachines = 4\n{scenarios}"
    );
    sandbox.write("sweep.toml", text);
    sandbox.ok(&format!("run sweep.toml --out {folder}"));
}

fn with_results(algorithms: &str, scenarios: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    run(&sandbox, "out", "instances = 12", algorithms, scenarios);
    sandbox
}

/// Makes `entries` from the results in `out`, with figures as SVG alone, which is quick.
fn paper(sandbox: &Sandbox, entries: &str) {
    sandbox.write("paper.toml", format!("results = 'out'\nformats = ['svg']\n{entries}"));
    sandbox.ok("paper paper.toml");
}

fn data(sandbox: &Sandbox, name: &str) -> Vec<HashMap<String, String>> {
    let mut reader = csv::Reader::from_path(sandbox.path(&format!("paper/{name}.csv"))).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

fn labels(sandbox: &Sandbox, name: &str) -> Vec<String> {
    assert_legible(&sandbox.path(&format!("paper/{name}.svg")))
}

#[test]
fn a_trend_over_two_folders_has_the_paired_intervals_of_compare() {
    let sandbox = Sandbox::new();
    let algorithms = "'min-min', 'kpb(percent=50)', 'olb'";
    run(&sandbox, "small", "instances = 12", algorithms, TWO_CLASSES);
    run(&sandbox, "large", "instances = 6", algorithms, "tasks = 80\nconsistency = 'consistent'");
    sandbox.write(
        "paper.toml",
        "[names]\n'kpb(percent=50)' = 'TPR & α (ours)'\n\
         [[figure]]\nname = 'scaling'\nkind = 'trend'\nresults = ['small', 'large']\n\
         x = 'tasks'\nalgorithms = ['kpb(percent=50)', 'min-min']\n\
         where = { consistency = 'consistent' }\nwidth = 'column'\nheight = 1.5",
    );
    let written = sandbox.ok("paper paper.toml").stdout;
    assert_eq!(written.lines().count(), 4);
    assert_eq!(fs::read_dir(sandbox.path("paper")).unwrap().count(), 4);
    assert!(fs::read(sandbox.path("paper/scaling.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(fs::read(sandbox.path("paper/scaling.pdf")).unwrap().starts_with(b"%PDF"));
    assert!(sandbox.read("paper/scaling.svg").contains("viewBox=\"0 0 251 108\""));
    let labels = labels(&sandbox, "scaling");
    assert!(labels.join("|").contains("|TPR & α (ours)|min-min|"), "{labels:?}");

    let points = data(&sandbox, "scaling");
    let tasks: Vec<&str> = points.iter().map(|point| point["tasks"].as_str()).collect();
    assert_eq!(tasks, ["10", "20", "80", "10", "20", "80"]);
    let verdict = &sandbox.json("compare large")[0];
    for column in ["ratio", "ratio_low", "ratio_high"] {
        assert_near(number(verdict, column), &points[2][column], 1e-12);
    }
}

#[test]
fn algorithms_of_two_folders_are_paired_as_if_they_had_run_together() {
    let sandbox = with_results("'min-min', 'mct', 'olb'", TWO_CLASSES);
    run(&sandbox, "theirs", "instances = 12", "'min-min', 'mct'", TWO_CLASSES);
    run(&sandbox, "ours", "instances = 12", "'olb'", TWO_CLASSES);
    paper(
        &sandbox,
        "[[table]]\nname = 'together'\nkind = 'verdicts'\n\
         [[table]]\nname = 'apart'\nkind = 'verdicts'\nresults = ['theirs', 'ours']",
    );
    assert_eq!(sandbox.read("paper/apart.csv"), sandbox.read("paper/together.csv"));
}

#[test]
fn an_algorithm_that_skipped_the_large_sizes_has_a_shorter_line_and_no_overall_figure() {
    let sandbox = with_results("'min-min', 'mct', 'olb'", "tasks = [10, 20]");
    run(&sandbox, "large", "instances = 12", "'min-min', 'mct'", "tasks = 40");
    let both = "results = ['out', 'large']";
    paper(
        &sandbox,
        &format!(
            "[[figure]]\nkind = 'trend'\nx = 'tasks'\n{both}\n[[table]]\nkind = 'values'\n{both}"
        ),
    );
    let points = data(&sandbox, "trend");
    let count = |label: &str| points.iter().filter(|point| point["algorithm"] == label).count();
    assert_eq!([count("mct"), count("olb")], [3, 2]);
    let values = data(&sandbox, "values");
    let overall: Vec<_> = values.iter().filter(|row| row["scenario"] == "overall").collect();
    assert!(!overall[1]["ratio"].is_empty() && overall[2]["ratio"].is_empty());
}

#[test]
fn the_table_of_values_is_the_fields_own() {
    let sandbox = Sandbox::with_experiment(
        "study = 'mapping'\nalgorithms = ['met', 'min-min']\n[[scenarios]]\nfile = '*.csv'",
    );
    // MET puts both tasks on the first machine, and Min-min parts them unless that costs more.
    sandbox.write("parted.csv", "1000,1500\n1000,1500\n");
    sandbox.write("shared.csv", "1,9\n1,9\n");
    sandbox.ok("run sweep.toml --out out");
    paper(&sandbox, "[[table]]\nkind = 'values'\ncaption = '5% & more'\nlabel = 'tab:mine'");
    let table = sandbox.read("paper/values.tex");
    for part in [
        "\\caption{5\\% \\& more}\n\\label{tab:mine}",
        r"parted.csv & 2,000 & \underline{\smash{\textbf{1,500}}}\makebox[1em][r]{$+$} & 1,",
        r"shared.csv & \textbf{2.000} & \textbf{2.000}\makebox[1em][r]{\ensuremath{\approx}}",
        r"& 1.000 & \textbf{0.866}\makebox[1em][r]{} &",
        "bound",
    ] {
        assert!(table.contains(part), "no {part} in {table}");
    }
    assert_eq!(table.matches("\\begin{table").count(), 1);
}

#[test]
fn a_wide_table_is_still_one_float() {
    let algorithms = "'min-min', 'kpb(percent=[10, 20, 30, 40, 50, 60, 70, 80, 90, 100])'";
    let sandbox = with_results(algorithms, TWO_CLASSES);
    paper(
        &sandbox,
        "venue = 'lncs'\n[[table]]\nkind = 'ranking'\n\
         [[table]]\nkind = 'values'\nstatistics = ['best', 'mean', 'deviation']",
    );
    let values = sandbox.read("paper/values.tex");
    assert!(values.matches("\\toprule").count() > 1 && values.contains("deviation"));
    assert_eq!(sandbox.read("paper/ranking.tex").matches("\\begin{table").count(), 1);
    assert!(values.matches("\\begin{table").count() < values.matches("\\toprule").count());
}

#[test]
fn showing_fewer_comparisons_makes_none_significant() {
    let sandbox = Sandbox::new();
    // Six instances are enough for one test, but not for two.
    run(&sandbox, "out", "instances = 6", "'olb', 'min-min', 'mct'", "tasks = 60");
    paper(&sandbox, "[[figure]]\nkind = 'heatmap'\nalgorithms = ['min-min']");
    assert_eq!(data(&sandbox, "heatmap")[0]["verdict"], "unresolved");
}

#[test]
fn every_kind_of_figure_takes_the_common_keys() {
    let sandbox = with_results("'min-min', 'mct', 'descent(evaluations=200)'", TWO_CLASSES);
    let kinds =
        "critical-difference distributions effort heatmap profiles ratios tradeoff trend wins";
    let mut entries = String::new();
    for kind in kinds.split(' ') {
        entries += &format!(
            "[[figure]]\nkind = '{kind}'\nbaseline = 'mct'\npanels = 'consistency'\n\
             scale = 'linear'\nlimits = [0.5, 3]\nheight = 3\nwidth = 7\n\
             emphasize = 'descent'\n{}\n",
            if kind == "trend" { "x = 'tasks'" } else { "" }
        );
    }
    paper(&sandbox, &entries);
    assert_eq!(assert_all_legible(&sandbox.path("paper")).join(" "), kinds);
    for kind in kinds.split(' ') {
        let svg = sandbox.read(&format!("paper/{kind}.svg"));
        assert!(svg.contains("viewBox=\"0 0 504 216\""), "{kind}");
        assert!(svg.contains("inconsistent") && svg.contains("font-weight=\"bold\""), "{kind}");
    }
}

#[test]
fn a_heat_map_of_two_parameters_pools_the_scenarios_as_compare_does() {
    let sandbox = with_results("'mct', 'switching(low=[0.2, 0.5], high=[0.7, 0.9])'", TWO_CLASSES);
    paper(&sandbox, "[names]\nlow = 'α'\n[[figure]]\nkind = 'heatmap'\nx = 'high'\ny = 'low'");
    assert!(labels(&sandbox, "heatmap").contains(&"α".to_owned()));
    let cells = data(&sandbox, "heatmap");
    let overall = sandbox.json("compare out --overall");
    assert_eq!(cells.len(), 4);
    for cell in &cells {
        let label = format!("switching(low={}, high={})", cell["low"], cell["high"]);
        let row = overall.iter().find(|row| row["algorithm"] == label).unwrap();
        assert_near(number(row, "ratio"), &cell["ratio"], 1e-12);
        assert_eq!(row["verdict"], cell["verdict"]);
    }
}

#[test]
fn the_front_follows_each_metrics_own_direction() {
    let sandbox = with_results(
        "'min-min', 'max-min', 'met', 'olb'",
        "tasks = 40\nconsistency = 'consistent'",
    );
    paper(
        &sandbox,
        "[[figure]]\nkind = 'tradeoff'\nx = 'utilization'\ny = 'flowtime'\nrelative = false",
    );
    let points = data(&sandbox, "tradeoff");
    let value =
        |point: &HashMap<String, String>, column: &str| point[column].parse::<f64>().unwrap();
    for point in &points {
        let is_beaten = points.iter().any(|other| {
            value(other, "mean_utilization") > value(point, "mean_utilization")
                && value(other, "mean_flowtime") < value(point, "mean_flowtime")
        });
        assert_eq!(point["on_front"] == "0", is_beaten, "{point:?}");
    }
    assert!(points.iter().any(|point| point["on_front"] == "0"));
}

#[test]
fn an_algorithm_looks_the_same_in_another_experiment() {
    let sandbox = with_results("'min-min', 'olb', 'kpb(percent=50)'", "tasks = [10, 20]");
    run(
        &sandbox,
        "other",
        "instances = 12",
        "'kpb(percent=50.0)', 'met', 'min-min'",
        "tasks = [10, 20]",
    );
    let figure = |folder: &str| {
        let keys = json!({
            "kind": "trend", "x": "tasks", "algorithms": ["kpb", "min-min"], "baseline": "min-min",
            "formats": ["svg"], "names": { "kpb(percent=50)": "KPB" }, "height": null,
        });
        Library::new()
            .figure(&[sandbox.path(folder)], keys)
            .unwrap()
            .files
            .remove("trend.svg")
            .unwrap()
    };
    assert!(figure("out") == figure("other"));
}

#[test]
fn many_algorithms_are_cut_to_the_best_and_stay_legible() {
    let percents: Vec<u32> = (1..=31).map(|step| 3 * step).collect();
    let sandbox = with_results(&format!("'min-min', 'kpb(percent={percents:?})'"), "tasks = 30");
    let kinds = ["heatmap", "ratios", "tradeoff", "profiles", "critical-difference"];
    paper(&sandbox, &kinds.map(|kind| format!("[[figure]]\nkind = '{kind}'\n")).concat());
    assert_all_legible(&sandbox.path("paper"));
    assert!(labels(&sandbox, "ratios").join(" ").contains("The best 30 of 32 algorithms."));
}

#[test]
fn many_scenarios_go_on_further_sheets_and_all_are_in_the_data() {
    let tasks: Vec<u32> = (10..135).collect();
    let algorithms = "'min-min', 'improved-min-mean(slack=0.1, delays=ignore)'";
    let sandbox = with_results(algorithms, &format!("tasks = {tasks:?}"));
    paper(
        &sandbox,
        "[[figure]]\nkind = 'heatmap'\n[[figure]]\nkind = 'trend'\nx = 'tasks'\n\
         [[table]]\nkind = 'verdicts'",
    );
    assert!(assert_all_legible(&sandbox.path("paper")).contains(&"heatmap-sheet2".to_owned()));
    assert!(sandbox.read("paper/heatmap.svg").contains("first 120 of 125 scenarios"));
    assert_eq!(data(&sandbox, "verdicts").len(), 125);
}

#[test]
fn curves_and_timings_come_from_each_of_two_folders() {
    let sandbox = with_results("'min-min', 'descent(evaluations=300)'", "tasks = 20");
    sandbox.ok("overhead sweep.toml --out out --budget 10ms");
    run(&sandbox, "more", "instances = 12", "'tabu(evaluations=300)'", "tasks = 20");
    sandbox.ok("overhead sweep.toml --out more --budget 10ms");
    paper(
        &sandbox,
        "[[figure]]\nkind = 'effort'\nresults = ['out', 'more']\n\
         [[table]]\nkind = 'ranking'\nresults = ['out', 'more']\n\
         [[table]]\nkind = 'timings'\nresults = ['out', 'more']",
    );
    let curves = data(&sandbox, "effort");
    let timings = data(&sandbox, "timings");
    for row in data(&sandbox, "ranking").iter().filter(|row| row["algorithm"] != "min-min") {
        let end = curves.iter().rfind(|point| point["algorithm"] == row["algorithm"]).unwrap();
        assert_near(end["ratio"].parse().unwrap(), &row["ratio"], 1e-9);
        assert!(timings.iter().any(|timing| timing["algorithm"] == row["algorithm"]));
    }
}

#[test]
fn a_mistake_is_reported_with_its_line_and_nothing_is_written() {
    let sandbox = with_results("'min-min', 'olb'", TWO_CLASSES);
    run(&sandbox, "seeded", "instances = 12\nseed = 2", "'min-min'", "tasks = 40");
    run(&sandbox, "fewer", "instances = 5", "'mct'", TWO_CLASSES);
    run(&sandbox, "alone", "instances = 5", "'mct'", "tasks = 40");
    sandbox.write(
        "share.toml",
        "study = 'share'\ninstances = 1\nalgorithms = ['wrr']\n[[scenarios]]\nclients = 3",
    );
    sandbox.ok("run share.toml --out share");
    for (last_lines, cause) in [
        ("results = ['out', 'share']", "it is of the share study"),
        ("results = ['out', 'seeded']", "its seed is 2"),
        ("results = ['out', 'fewer']", "unpaired"),
        ("results = ['out', 'alone']", "unpaired"),
        ("results = 'absent'", "does not exist"),
        ("algorithms = [\n'olb',\n'minmin']", "did you mean `min-min`"),
        ("metric = 'makspan'", "did you mean `makespan`"),
        ("baseline = 'mct'", "unknown algorithm `mct`"),
        ("where = { tasks = 30 }", "they have 10 and 20"),
        ("where = { task = 10 }", "did you mean `tasks`"),
        ("panels = 'consistancy'", "did you mean `consistency`"),
        ("colour = 'red'", "unknown key `colour`"),
        ("x = 'tasks'", "takes no `x`"),
        ("limits = [2, 1]", "the lower first"),
        ("width = 'wide'", "\"column\""),
        ("height = 1", "needs a height of at least"),
        ("name = '../escape'", "file name"),
        ("[names]\nminmin = 'Min-min'", "did you mean `min-min`"),
    ] {
        let text = format!(
            "results = 'out'\n[[table]]\nkind = 'values'\n[[figure]]\nkind = 'ratios'\n{last_lines}"
        );
        sandbox.write("paper.toml", &text);
        sandbox.fails(
            "paper paper.toml",
            &[&format!("paper.toml: line {}: ", text.lines().count()), cause],
        );
        assert!(!sandbox.path("paper").exists());
    }
}

#[test]
fn the_file_may_be_saved_as_utf_16() {
    let sandbox = with_results("'olb', 'mct'", "tasks = 10");
    let text = "\u{feff}results = 'out'\r\n[[methods]]\r\n";
    sandbox.write("paper.toml", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    sandbox.ok("paper paper.toml");
    assert!(sandbox.read("paper/methods.tex").contains("We compared 2 algorithms"));
}

#[test]
fn a_margin_is_not_applied_to_the_other_axis_of_a_tradeoff() {
    let sandbox = with_results("'olb', 'mct'", "tasks = 10");
    paper(&sandbox, "[[figure]]\nkind = 'tradeoff'\nmetric = 'gap'\nnegligible = 2");
    assert_eq!(data(&sandbox, "tradeoff").len(), 2);
}
