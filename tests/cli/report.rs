//! `report` and `--plot`.

use std::fs;

use crate::legible::{assert_all_legible, assert_legible};
use crate::sandbox::Sandbox;

/// Makes the report of `out`, checks every figure, and gives the names of the wide ones.
#[track_caller]
pub fn figures(sandbox: &Sandbox) -> Vec<String> {
    sandbox.ok("report out");
    assert_all_legible(&sandbox.path("out/report/figures/one-column"));
    let names = assert_all_legible(&sandbox.path("out/report/figures"));
    for name in &names {
        let pdf = fs::read(sandbox.path(&format!("out/report/figures/{name}.pdf"))).unwrap();
        assert!(pdf.windows(9).any(|bytes| bytes == b"FontFile2"), "{name} embeds no font");
        let data = sandbox.path(&format!("out/report/figures/{name}.csv"));
        assert!(name.contains("-sheet") || data.exists(), "{name} has no data");
    }
    names
}

fn mapping(instances: u64, algorithms: &str, scenarios: &str) -> Sandbox {
    let sandbox = Sandbox::with_experiment(&format!(
        "study = 'mapping'\ninstances = {instances}\nalgorithms = [{algorithms}]\n\
         [[scenarios]]\nmachines = 4\n{scenarios}"
    ));
    sandbox.ok("run sweep.toml --out out");
    sandbox
}

/// The sentences that the page leads with.
fn lead(sandbox: &Sandbox) -> String {
    let page = sandbox.read("out/report/index.html");
    let (_, rest) = page.split_once("<p class=\"lead\">").unwrap();
    rest[..rest.find("</p>").unwrap()].to_owned()
}

#[test]
fn a_report_has_every_figure_and_needs_only_the_tables() {
    let sandbox = mapping(12, "'olb', 'min-min', 'kpb(percent=[25, 50])'", "tasks = [10, 40]");
    fs::remove_dir_all(sandbox.path("out/parts")).unwrap();
    fs::remove_file(sandbox.path("sweep.toml")).unwrap();
    let expected = "by-percent-of-kpb by-tasks critical-difference distributions heatmap profiles \
                    quality-cost ratios wins";
    assert_eq!(figures(&sandbox).join(" "), expected);

    let page = sandbox.read("out/report/index.html");
    let parts = ["class=\"lead\"", "<svg", "Contents", "<table", "<details", "Each task in turn"];
    assert!(parts.map(|part| page.find(part).unwrap()).is_sorted() && !page.contains("src="));
    let lead = lead(&sandbox);
    assert_eq!(lead.split(". ").count(), 3, "{lead}");
    assert!(lead.contains("min-min") && lead.contains("% lower") && lead.contains("time units"));
    let methods = sandbox.read("out/report/methods.tex");
    assert!(methods.contains("on 2 scenarios of 12 random instances each"), "{methods}");
    assert!(sandbox.read("out/report/tables/verdicts.tex").contains("\\toprule"));
}

#[test]
fn paper_makes_the_same_files_from_the_reports_own() {
    let sandbox = mapping(3, "'min-min', 'met'", "tasks = 10");
    sandbox.ok("report out --out site");
    sandbox.ok("paper site/paper.toml --out again");
    for name in ["figures/heatmap.pdf", "figures/one-column/wins.svg", "tables/values.tex"] {
        let [first, second] = ["site", "again"].map(|it| fs::read(sandbox.path(it).join(name)));
        assert!(first.unwrap() == second.unwrap(), "{name}");
    }
}

#[test]
fn too_few_instances_name_no_winner_anywhere() {
    let sandbox = mapping(3, "'olb', 'min-min'", "tasks = 40");
    sandbox.ok("report out");
    assert!(lead(&sandbox).starts_with("No algorithm is shown to have a better makespan"));
    let heatmap = assert_legible(&sandbox.path("out/report/figures/heatmap.svg")).join(" ");
    assert!(heatmap.contains("Grey: not shown to be better or worse"), "{heatmap}");
    assert!(!sandbox.read("out/report/tables/values.tex").contains("$+$"));
    assert!(sandbox.read("out/report/tables/ranking.tex").contains("unresolved"));
}

#[test]
fn leaving_jobs_out_is_marked_and_never_the_best() {
    let sandbox = Sandbox::with_experiment(
        "study = 'grid'\ninstances = 8\nalgorithms = ['hybrid', 'easy']\n\
         [[scenarios]]\njob_count = 200\nsites = 4\nsoftware_share = 0.5",
    );
    sandbox.ok("run sweep.toml --out out");
    sandbox.ok("report out");
    let values = sandbox.read("out/report/tables/values.tex");
    assert!(values.contains("& (") && !values.contains("\\textbf"), "{values}");
    assert!(sandbox.read("out/report/tables/ranking.tex").contains("incomplete"));
    let ratios = assert_legible(&sandbox.path("out/report/figures/ratios.svg"));
    assert!(ratios.contains(&"incomplete".to_owned()));
}

#[test]
fn a_reconstruction_is_marked_in_the_page_the_tables_and_the_methods() {
    let sandbox = mapping(3, "'min-min', 'bpisg'", "tasks = 10");
    sandbox.ok("report out");
    assert!(sandbox.read("out/report/index.html").contains("bpisg†"));
    for table in ["ranking", "values", "verdicts", "tests"] {
        let text = sandbox.read(&format!("out/report/tables/{table}.tex"));
        assert!(text.contains(r"bpisg\ensuremath{{}^\dagger}") && text.contains("reconstruction"));
    }
    assert!(sandbox.read("out/report/methods.tex").contains("We reconstructed bpisg"));
}

#[test]
fn the_methods_name_the_machine_that_made_the_rows() {
    let sandbox = Sandbox::with_experiment(
        "study = 'share'\ninstances = 2\nalgorithms = ['wrr']\n[[scenarios]]\nclients = 3",
    );
    sandbox.ok("run sweep.toml --out out --threads 1 --simd off");
    sandbox.ok("run sweep.toml --out out --threads 2");
    sandbox.ok("report out");
    let methods = sandbox.read("out/report/methods.tex");
    assert!(methods.contains("with 1 thread (") && !methods.contains("2 threads"), "{methods}");
}

#[test]
fn one_algorithm_gets_the_figures_that_need_no_rival() {
    assert_eq!(figures(&mapping(4, "'olb'", "tasks = 1")), ["distributions", "heatmap"]);
}

#[test]
fn timings_get_their_own_figures_and_only_shares_a_quantum() {
    for (study, scenarios, has_quantum) in [
        ("'share'\nalgorithms = ['wrr', 'stride']", "clients = [10, 100]", true),
        ("'mapping'\nalgorithms = ['olb', 'met']", "tasks = [10, 20]", false),
    ] {
        let sandbox =
            Sandbox::with_experiment(&format!("study = {study}\n[[scenarios]]\n{scenarios}"));
        sandbox.ok("overhead sweep.toml --out out --budget 50ms");
        assert_eq!(figures(&sandbox), ["growth", "tails"]);
        assert_eq!(sandbox.read("out/report/index.html").contains("quantum"), has_quantum);
    }
}

#[test]
fn a_new_report_removes_only_the_last_ones_files() {
    let sandbox = mapping(2, "'mct'", "tasks = 5");
    sandbox.write("out/report/figures/mine.pdf", "mine");
    sandbox.write("out/report/figures/stale.pdf", "stale");
    sandbox.write("out/report/.files", "figures/stale.pdf\n../runs.parquet\n");
    sandbox.ok("report out");
    let exists = ["report/figures/mine.pdf", "report/figures/stale.pdf", "runs.parquet"]
        .map(|name| sandbox.path("out").join(name).exists());
    assert_eq!(exists, [true, false, true]);
}

#[test]
fn a_report_replaces_neither_another_metrics_nor_a_users_work() {
    let sandbox = mapping(2, "'mct'", "tasks = 5");
    for (flags, folder) in [("", "out/report"), ("--out site", "site")] {
        sandbox.ok(&format!("report out {flags}"));
        sandbox.ok(&format!("report out {flags} --metric flowtime"));
        assert!(sandbox.read(&format!("{folder}/figures/heatmap.svg")).contains("Makespan"));
        assert!(
            sandbox.read(&format!("{folder}/flowtime/figures/heatmap.svg")).contains("Flowtime")
        );
        sandbox.ok(&format!("paper {folder}/flowtime/paper.toml --out again"));
    }

    sandbox.edit("site/paper.toml", "\"ieee\"", "\"acm\"");
    sandbox.ok("report out --out site");
    assert!(sandbox.read("site/paper.toml").contains("\"acm\""));
    assert!(sandbox.read("site/paper.default.toml").contains("\"ieee\""));

    sandbox.write("thesis/methods.tex", "my own words");
    sandbox.fails("report out --out thesis", &["methods.tex", "not replaced"]);
    assert_eq!(sandbox.read("thesis/methods.tex"), "my own words");
}

#[test]
fn a_users_text_stays_text_everywhere() {
    let name = "=a_b%&<i>\"$x$";
    let sandbox = Sandbox::with_experiment(&format!(
        "study = 'mapping'\nalgorithms = ['mct', 'met']\n[[scenarios]]\nfile = '{name}'"
    ));
    sandbox.write(name, "0,0\n0,0\n");
    sandbox.ok("run sweep.toml --out out");
    figures(&sandbox);
    let labels = assert_legible(&sandbox.path("out/report/figures/ratios.svg"));
    assert!(labels.contains(&name.to_owned()));
    assert!(!sandbox.read("out/report/index.html").contains("<i>"));
    assert!(sandbox.read("out/report/tables/verdicts.csv").contains("\n\"'=a_b%&<i>\"\"$x$\","));
    let typeset = r"=a\_b\%\&\ensuremath{{<}}i\ensuremath{{>}}\texttt{\char34}\$x\$";
    for file in ["tables/verdicts.tex", "methods.tex"] {
        assert!(sandbox.read(&format!("out/report/{file}")).contains(typeset), "{file}");
    }
}

#[test]
fn plot_draws_plans_loads_and_errors() {
    let sandbox = Sandbox::new();
    sandbox.write("times.csv", "4,5\n1,9\n2,4\n6,7.5\n");
    sandbox.ok("map times.csv -a met -a min-min --plot plan.svg");
    assert!(
        assert_legible(&sandbox.path("plan.svg")).contains(&"The load of each machine".to_owned())
    );
    sandbox.ok("share --weights 3,2,1 -a wrr -a wf2q --plot errors.svg");
    assert!(
        assert_legible(&sandbox.path("errors.svg")).contains(&"client 2 (weight 1)".to_owned())
    );
    sandbox.ok("share --weights 3000,2,1 -a wrr --plot errors.pdf");
    assert!(fs::read(sandbox.path("errors.pdf")).unwrap().starts_with(b"%PDF"));
    sandbox.fails("map times.csv -a met --plot times.csv", &[".png, .svg or .pdf"]);
}

#[test]
#[ignore = "needs Python with matplotlib, polars, pandas and DuckDB"]
fn python_libraries_open_the_table_and_the_script_draws_it() {
    let sandbox = mapping(8, "'min-min', 'met'", "tasks = [10, 40]");
    let python = |arguments: &[&str]| {
        let mut command = std::process::Command::new("python3");
        command.current_dir(sandbox.path("out")).args(arguments);
        crate::sandbox::finish(command, true).stdout
    };
    let opens = "import duckdb, pandas, polars\nfor table in (polars.read_parquet('runs.parquet'), \
                 pandas.read_parquet('runs.parquet'), \
                 duckdb.read_parquet('runs.parquet').df()):\n  \
                 print(len(table), table['algorithm'][31], table['makespan'][31])";
    assert_eq!(
        python(&["-c", opens]),
        format!("32 met {}\n", sandbox.runs("out")[31]["makespan"]).repeat(3)
    );
    python(&[
        concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/plot_runs.py"),
        "runs.parquet",
        "ratios.pdf",
    ]);
    assert!(fs::read(sandbox.path("out/ratios.pdf")).unwrap().starts_with(b"%PDF"));
}
