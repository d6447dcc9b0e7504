//! `report` and `--plot`. Labels are measured here by a real SVG renderer.

use std::fs;
use std::path::{Path, PathBuf};

use svg2pdf::usvg::{self, Node, Rect};

use crate::sandbox::Sandbox;

fn labels(group: &usvg::Group, found: &mut Vec<(String, Rect)>) {
    for node in group.children() {
        match node {
            Node::Group(group) => labels(group, found),
            Node::Text(text) => {
                let ink = text.flattened().bounding_box().transform(text.abs_transform()).unwrap();
                found.push((text.chunks().iter().map(|chunk| chunk.text()).collect(), ink));
            }
            _ => {}
        }
    }
}

/// Checks that no label is clipped or touches another, and gives their texts.
#[track_caller]
pub fn assert_legible(path: &Path) -> Vec<String> {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    let svg = fs::read_to_string(path).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("inf,"), "{path:?}");
    let (tree, mut found) = (usvg::Tree::from_str(&svg, &options).unwrap(), Vec::new());
    labels(tree.root(), &mut found);
    for (at, (text, ink)) in found.iter().enumerate() {
        let is_inside = ink.left() >= 0.0
            && ink.top() >= 0.0
            && ink.right() <= tree.size().width()
            && ink.bottom() <= tree.size().height();
        assert!(is_inside, "{text:?} is clipped in {path:?}");
        let touched = found[..at].iter().find(|(_, other)| other.intersect(ink).is_some());
        assert!(touched.is_none(), "{text:?} touches {touched:?} in {path:?}");
    }
    assert!(found.len() > 2, "{path:?}");
    found.into_iter().map(|(text, _)| text).collect()
}

/// Makes the report of `out`, checks every figure, and gives the names of the wide ones.
#[track_caller]
pub fn figures(sandbox: &Sandbox) -> Vec<String> {
    sandbox.ok("report out");
    let svgs = |folder: &str| -> Vec<PathBuf> {
        let paths = fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|it| it == "svg")).collect()
    };
    for path in [svgs("out/report/figures"), svgs("out/report/figures/one-column")].concat() {
        assert_legible(&path);
        let pdf = fs::read(path.with_extension("pdf")).unwrap();
        assert!(pdf.windows(9).any(|bytes| bytes == b"FontFile2"), "{path:?} embeds no font");
        assert!(path.to_str().unwrap().contains("-sheet") || path.with_extension("csv").exists());
    }
    let mut names: Vec<String> = svgs("out/report/figures")
        .iter()
        .map(|it| it.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}

fn mapping(algorithms: &str, scenarios: &str) -> Sandbox {
    let text = format!(
        "study = 'mapping'\ninstances = 8\nalgorithms = [{algorithms}]\n[[scenarios]]\nmachines = 4\n{scenarios}"
    );
    let sandbox = Sandbox::with_experiment(&text);
    sandbox.ok("run sweep.toml --out out");
    sandbox
}

#[test]
fn a_report_has_every_figure_and_needs_only_the_tables() {
    let sandbox = mapping("'min-min', 'met', 'kpb(percent=[25, 50])'", "tasks = [10, 40]");
    fs::remove_dir_all(sandbox.path("out/parts")).unwrap();
    fs::remove_file(sandbox.path("sweep.toml")).unwrap();
    let expected = "by-percent-of-kpb by-tasks critical-difference distributions profiles quality-cost ratios wins";
    assert_eq!(figures(&sandbox).join(" "), expected);
    let page = sandbox.read("out/report/index.html");
    assert!(page.find("Findings") < page.find("<svg") && !page.contains("src="));
    assert!(
        sandbox
            .read("out/report/methods.tex")
            .contains("seed 1) on 2 scenarios of 8 random instances each")
    );
    assert!(sandbox.read("out/report/tables/verdicts.tex").contains("\\toprule"));
}

#[test]
fn figures_hold_up_with_few_and_many_algorithms_and_scenarios() {
    let (percents, tasks): (Vec<u32>, Vec<u32>) =
        ((1..=23).map(|it| 4 * it).collect(), (10..110).collect());
    figures(&mapping(&format!("'min-min', 'met', 'kpb(percent={percents:?})'"), "tasks = 30"));
    figures(&mapping(
        "'min-min', 'improved-min-mean(slack=0.1, delays=ignore)'",
        &format!("tasks = {tasks:?}"),
    ));
    assert_eq!(figures(&mapping("'olb'", "tasks = 1")), ["distributions"]);
}

#[test]
fn timings_get_their_own_figures() {
    let sandbox = Sandbox::with_experiment(
        "study = 'share'\nalgorithms = ['wrr', 'stride']\n[[scenarios]]\nclients = [10, 100]",
    );
    sandbox.ok("overhead sweep.toml --out out --budget 50ms");
    assert_eq!(figures(&sandbox), ["growth", "tails"]);
}

#[test]
fn a_new_report_removes_only_the_last_ones_files() {
    let sandbox = mapping("'mct', 'met'", "tasks = 5");
    sandbox.write("out/report/figures/mine.pdf", "mine");
    sandbox.write("out/report/figures/stale.pdf", "stale");
    sandbox.write("out/report/.files", "figures/stale.pdf\n../runs.parquet\n");
    sandbox.ok("report out");
    let exists = ["report/figures/mine.pdf", "report/figures/stale.pdf", "runs.parquet"]
        .map(|it| sandbox.path("out").join(it).exists());
    assert_eq!(exists, [true, false, true]);
}

#[test]
fn a_users_text_stays_text_everywhere() {
    let (sandbox, name) = (Sandbox::new(), "=a_b%&<i>\"$x$");
    sandbox.write(name, "0,0\n0,0\n");
    sandbox.write(
        "sweep.toml",
        format!("study = 'mapping'\nalgorithms = ['mct', 'met']\n[[scenarios]]\nfile = '{name}'"),
    );
    sandbox.ok("run sweep.toml --out out");
    figures(&sandbox);
    assert!(
        assert_legible(&sandbox.path("out/report/figures/ratios.svg")).contains(&name.to_owned())
    );
    assert!(!sandbox.read("out/report/index.html").contains("<i>"));
    assert!(sandbox.read("out/report/tables/verdicts.csv").contains("\n\"'=a_b%&<i>\"\"$x$\","));
    let typeset = r"=a\_b\%\&\textless{}i\textgreater{}\texttt{\char34}\$x\$";
    assert!(
        ["tables/verdicts.tex", "methods.tex"]
            .iter()
            .all(|it| sandbox.read(&format!("out/report/{it}")).contains(typeset))
    );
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
    sandbox.fails("map times.csv -a met --plot times.csv", &[".svg or .pdf"]);
}

#[test]
#[ignore = "needs Python with matplotlib, polars, pandas and DuckDB"]
fn python_libraries_open_the_table_and_the_script_draws_it() {
    let sandbox = mapping("'min-min', 'met'", "tasks = [10, 40]");
    let python = |arguments: &[&str]| {
        let mut command = std::process::Command::new("python3");
        command.current_dir(sandbox.path("out")).args(arguments);
        crate::sandbox::finish(command, true).stdout
    };
    let opens = "import duckdb, pandas, polars\nfor table in (polars.read_parquet('runs.parquet'), \
                 pandas.read_parquet('runs.parquet'), duckdb.read_parquet('runs.parquet').df()):\n  \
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
