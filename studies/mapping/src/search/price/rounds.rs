//! Shares a budget among kinds of rounds.

use super::hunt::Hunt;

/// The main kind has this many times as much work as the other.
const MAIN_SHARE: i64 = 3;

/// Runs the next round of some kind. It gives false if there will be no more.
pub type Rounds<'r> = Box<dyn FnMut(&mut Hunt) -> bool + 'r>;

/// Gives each round to the kind that is behind its share of the work. The `main` kind starts with
/// a `lead` of this much work, which may be negative.
///
/// The order does not depend on the budget, so a larger budget repeats all but the last few rounds
/// of a smaller one.
pub fn alternating<'r>(mut main: Rounds<'r>, mut other: Rounds<'r>, lead: i64) -> Rounds<'r> {
    let mut credit = lead;
    let mut main_goes_on = true;
    let mut other_goes_on = true;
    Box::new(move |hunt| {
        let work_before = hunt.search.budget.work();
        let work_since = |hunt: &Hunt| (hunt.search.budget.work() - work_before) as i64;
        if main_goes_on && (credit > 0 || !other_goes_on) {
            main_goes_on = main(hunt);
            credit -= work_since(hunt);
        } else {
            other_goes_on = other(hunt);
            credit += MAIN_SHARE * work_since(hunt);
        }
        main_goes_on || other_goes_on
    })
}
