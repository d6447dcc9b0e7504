//! Runs that go on only until their verdicts are settled.

use gridsweep_analysis::Verdict::{Better, Equivalent, Incomplete, Unresolved, Worse};
use gridsweep_analysis::{Comparison, Question, Round, stopping_method};
use gridsweep_store::{Design, RowId};

use crate::fixture::{
    Fixture, assert_says, design, file, generated, noise, plain, random, size, stream, verdicts,
};

fn until_settled(mut design: Design, cost: impl Fn(RowId) -> f64) -> Fixture {
    let mut round = Round::first(&mut design).unwrap();
    loop {
        let fixture = Fixture::new(&design, &cost);
        let open =
            round.open_cells(&Comparison::new(&fixture.results, &Question::default()).unwrap());
        if open.is_empty() {
            return fixture;
        }
        round = round.next(&mut design, &open).unwrap();
    }
}

/// A factor with a mean logarithm of zero and a spread of 10%.
fn luck(row: RowId) -> f64 {
    (0.1 * stream(&[row.scenario as u64, row.instance, row.algorithm as u64]).normal()).exp()
}

#[test]
fn each_algorithm_gets_the_instances_that_its_verdict_needs() {
    let algorithms = ["base", "far", "near", "same", "slight", "broken"].map(plain);
    let fixture = until_settled(design(2000, algorithms, [generated("a")]), |row| {
        let slight = 0.997 * noise(row).sqrt();
        size(row) * [1.0, 1.6, 0.96 * luck(row), 1.0, slight, f64::NAN][row.algorithm]
    });
    let analysis = fixture.analyse();
    assert_eq!(verdicts(&analysis), [Worse, Better, Equivalent, Equivalent, Incomplete]);

    let design = fixture.results.design();
    let [base, far, near, same, _, broken] = [0, 1, 2, 3, 4, 5].map(|it| design.rows(0, it));
    assert!(far < 100 && far == broken && (600..750).contains(&same), "{far} and {same}");
    assert!((2 * far..same).contains(&near) && base >= same, "{near}");
    assert_eq!(analysis.pooled.ranks.instances() as u64, far);
    assert!(stopping_method(design).unwrap().contains(&format!("after {far} instances")));
}

#[test]
fn the_interval_of_a_mean_allows_for_the_stopping() {
    let design = design(2000, ["base", "other"].map(plain), [generated("a")]);
    let cost = |row: RowId| [1.0, 2.0][row.algorithm] * luck(row);

    let whole = Fixture::new(&design, cost);
    let comparison = whole.analyse().comparison;
    assert_eq!(comparison.mean_interval(0, 1), comparison.mean(0, 1).unwrap().interval());

    let stopped = until_settled(design, cost);
    let comparison = stopped.analyse().comparison;
    let students = comparison.mean(0, 1).unwrap().interval().unwrap();
    let interval = comparison.mean_interval(0, 1).unwrap();
    assert!(interval.low < students.low && students.high < interval.high, "{interval:?}");
}

#[test]
fn another_baseline_is_judged_on_what_there_is_and_told_what_to_run() {
    let design = design(500, ["base", "one", "other"].map(plain), [generated("a")]);
    let fixture =
        until_settled(design, |row| [1.0, 2.0, 2.0][row.algorithm] * size(row) * luck(row));
    let analysis = fixture.ask(&Question { baseline: Some("one".into()), ..Question::default() });
    assert_eq!(verdicts(&analysis), [Better, Unresolved]);
    assert_says(&analysis, "run it again without --until-settled");
}

#[test]
fn overall_verdicts_take_only_as_many_instances_as_every_scenario_has() {
    let cost =
        |row: RowId| size(row) * [1.0, [0.5, 0.97 * luck(row), 0.7][row.scenario]][row.algorithm];
    let pairs_overall = |scenarios: Vec<_>| {
        let fixture = until_settled(design(2000, ["base", "other"].map(plain), scenarios), cost);
        let analysis = fixture.analyse();
        let row = analysis.ranking.standings[0].overall.clone().unwrap();
        assert_eq!(row.verdict, Better);
        let design = fixture.results.design();
        assert!(design.rows(1, 1) > design.rows(0, 1));
        (row.paired.pairs() as u64, design.rows(0, 1))
    };
    let (pairs, fewest) = pairs_overall(vec![generated("easy"), generated("hard")]);
    assert_eq!(pairs, fewest);
    // Beside a file the test is the usual one, on the instances that were sure to be run.
    let (pairs, fewest) = pairs_overall(vec![generated("easy"), generated("hard"), file("f", 1)]);
    assert_eq!(pairs, 2 * fewest + 1);
}

#[test]
fn repeats_that_agree_do_not_stop_a_run_before_a_rare_loss_could_show() {
    let algorithms = [plain("base"), random("slightly"), random("same"), random("far")];
    let fixture = until_settled(design(1, algorithms, [file("f", 1000)]), |row| {
        let loss = if row.instance % 70 == 69 { 2.0 } else { 1.0 };
        [1.0, 0.99 * loss, 1.0, 0.7][row.algorithm]
    });
    assert_eq!(verdicts(&fixture.analyse()), [Unresolved, Equivalent, Better]);
    let rows = [2, 3].map(|algorithm| fixture.results.design().rows(0, algorithm));
    assert!(rows[0] > 600 && rows[1] < 100, "{rows:?}");
}
