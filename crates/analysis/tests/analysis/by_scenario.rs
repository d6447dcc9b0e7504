//! What counts as a sample, and what as a fair contest.

use gridsweep_analysis::Verdict::{Better, Equivalent, Incomplete, Unresolved, Worse};
use gridsweep_analysis::{Analysis, Question};
use gridsweep_core::{Direction, ErrorKind, Metric, Monitor};
use gridsweep_store::ScenarioRecord;

use crate::fixture::{
    Fixture, assert_says, design, file, generated, noise, plain, random, size, verdicts,
};

#[test]
fn rounding_ties_in_wins_tests_ranks_and_profiles() {
    let design = design(420, [plain("base"), plain("reordered")], [generated("a")]);
    let fixture = Fixture::new(&design, |row| [size(row), size(row).next_down()][row.algorithm]);
    let analysis = fixture.analyse();
    let record = analysis.comparison.records().next().unwrap();
    assert_eq!((record.wins, record.ties, record.losses), (0, 420, 0));
    assert_eq!((record.p_value, record.verdict), (Some(1.0), Equivalent));
    assert!(analysis.ranking.standings.iter().all(|standing| standing.rank == Some(1)));
    assert!(analysis.pooled.mean_ranks().iter().all(|mean| mean.rank == 1.5));
    assert_eq!(analysis.pooled.profiles[0].points(), analysis.pooled.profiles[1].points());
}

#[test]
fn one_instance_and_nothing_random_gives_a_plain_verdict() {
    let design = design(1, ["base", "slow", "quick", "near"].map(plain), [file("a", 30)]);
    let fixture = Fixture::new(&design, |row| [10.0, 74.0, 9.0, 10.01][row.algorithm]);
    let analysis = fixture.analyse();
    assert_eq!(verdicts(&analysis), [Worse, Better, Equivalent]);
    for record in analysis.comparison.records() {
        assert_eq!((record.pairs, record.p_value, record.ratio.low), (1, None, None));
    }
}

#[test]
fn repeats_that_give_one_value_count_as_one() {
    let algorithms = [plain("base"), plain("built-in"), random("copy"), random("tied")];
    let design = design(1, algorithms, [file("a", 30)]);
    let fixture = Fixture::new(&design, |row| [10.0, 12.0, 12.0, 10.0][row.algorithm]);
    let analysis = fixture.analyse();
    assert_eq!(verdicts(&analysis), [Worse, Worse, Unresolved]);
    assert_eq!(analysis.comparison.rows[2].instances_needed, Some(417));
    for record in analysis.comparison.records() {
        assert_eq!((record.pairs, record.p_value), (1, None));
    }
}

#[test]
fn two_repeats_may_agree_by_luck() {
    let design = design(1, [plain("base"), random("lucky")], [file("a", 2)]);
    let fixture = Fixture::new(&design, |row| [10.0, 9.0][row.algorithm]);
    assert_eq!(verdicts(&fixture.analyse()), [Unresolved]);
}

#[test]
fn repeats_that_differ_are_a_sample() {
    let design = design(1, [plain("base"), random("search")], [file("a", 30)]);
    let fixture = Fixture::new(&design, |row| [10.0, 9.0 * noise(row)][row.algorithm]);
    let record = fixture.analyse().comparison.records().next().unwrap();
    assert_eq!((record.pairs, record.verdict), (30, Better));
    assert_eq!(record.p_value, Some(2.0 / 2.0_f64.powi(30)));
}

#[test]
fn generated_instances_that_came_out_alike_count_as_one() {
    let design = design(40, ["base", "other"].map(plain), [generated("a")]);
    let fixture = Fixture::new(&design, |row| [10.0, 12.0][row.algorithm]);
    let record = fixture.analyse().comparison.records().next().unwrap();
    assert_eq!((record.pairs, record.p_value, record.verdict), (1, None, Worse));
}

#[test]
fn windows_that_overlap_are_one_pair() {
    let windows = ScenarioRecord { overlapping: true, ..generated("trace") };
    let design = design(200, ["base", "other"].map(plain), [windows]);
    let fixture = Fixture::new(&design, |row| [10.0, 12.0][row.algorithm] * noise(row));
    let analysis = fixture.analyse();
    let record = analysis.comparison.records().next().unwrap();
    assert_eq!((record.pairs, record.p_value, record.verdict), (1, None, Unresolved));
    assert_eq!(analysis.comparison.mean(0, 1).unwrap().interval(), None);
    assert_says(&analysis, "share jobs, so they count as one pair");
}

#[test]
fn an_algorithm_that_fails_is_incomplete_and_cannot_lead() {
    let design = design(40, ["base", "flaky", "sound"].map(plain), [generated("a")]);
    let fixture = Fixture::new(&design, |row| match row.algorithm {
        1 if row.instance >= 15 => f64::NAN,
        algorithm => [1.0, 0.5, 0.9][algorithm] * size(row),
    });
    let analysis = fixture.analyse();
    assert_eq!(verdicts(&analysis), [Incomplete, Better]);
    let ranks: Vec<_> =
        analysis.ranking.standings.iter().map(|it| (it.algorithm, it.rank)).collect();
    assert_eq!(ranks, [(2, Some(1)), (0, Some(2)), (1, None)]);
    assert!(!analysis.findings()[0].contains("flaky"));
    assert_says(&analysis, "flaky (25 runs failed)");
}

#[test]
fn leaving_jobs_out_wins_nothing_from_either_side() {
    let mut design = design(20, ["thorough", "choosy"].map(plain), [generated("a")]);
    design.metrics.splice(
        ..1,
        [
            Metric::new("wait", "s", "").among("done"),
            Metric::new("done", "", "").better(Direction::Higher),
        ],
    );
    let fixture = Fixture::with_metrics(&design, |row| {
        vec![[1.0, 0.5][row.algorithm] * size(row), [100.0, 90.0][row.algorithm]]
    });
    let analysis = fixture.analyse();
    assert_eq!(verdicts(&analysis), [Incomplete]);
    assert_eq!(analysis.pooled.mean_ranks()[0].algorithm, 0);
    assert_says(&analysis, "choosy (up to 10% fewer done on average)");

    let reversed =
        fixture.ask(&Question { baseline: Some("choosy".into()), ..Question::default() });
    assert_eq!(verdicts(&reversed), [Incomplete]);
    assert_says(&reversed, "No leader is named, because the baseline, choosy, left work out");

    let by_count = fixture.ask(&Question { metric: Some("done".into()), ..Question::default() });
    assert_eq!(verdicts(&by_count), [Worse]);
}

#[test]
fn an_analysis_stops_when_it_is_cancelled() {
    let fixture = Fixture::new(&design(3, ["a", "b"].map(plain), [generated("a")]), size);
    let monitor = Monitor::default().cancel_when(|| true);
    let error = Analysis::new(&fixture.results, &Question::default(), &monitor).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}
