//! A random log, saved in each way that sacct has, gives the same jobs.

use gridsweep_core::{Rng, Seed};
use jiff::Timestamp;
use jiff::tz::Offset;

use crate::{jobs, summary};

const EPOCH: i64 = 1_774_740_000;
const FEW_COLUMNS: &str = "JobID,User,Submit,Eligible,Start,End,Elapsed,Timelimit,NCPUS,State";
const FORMATS: [&str; 5] = [
    FEW_COLUMNS,
    "JobID,JobName,User,Submit,Eligible,Start,End,Suspended,Timelimit,NCPUS,State",
    "JobID,User,Submit,Eligible,Start,End,Elapsed,Timelimit,NCPUS,State,SubmitLine",
    "Comment,State,Submit,Eligible,Start,End,Elapsed,Timelimit,NCPUS,JobID,User,SubmitLine",
    // The order of `--format=ALL`.
    "Account,AdminComment,AllocCPUS,AllocTRES,Comment,Constraints,Elapsed,Eligible,End,Extra,Flags,\
     JobID,JobName,NCPUS,NodeList,Start,State,StdOut,Submit,SubmitLine,Suspended,SystemComment,\
     Timelimit,UID,User,WorkDir",
];
const TEXTS: [&str; 8] =
    ["", "fit", "a|b", "ls | wc -l", "x,y;z", "say \"so\"", "one\ntwo", "for a\n\ndo b | c\ndone"];

/// One of sacct's records. Times count from `EPOCH`.
#[derive(Clone)]
struct Record {
    id: String,
    submit: i64,
    eligible: i64,
    start: i64,
    run: i64,
    suspended: i64,
    width: i64,
    state: &'static str,
}

/// A job, and the records that it leaves.
fn draw_job(number: usize, rng: &mut Rng) -> ([i64; 4], Vec<Record>) {
    let mut below = |limit| rng.below(limit) as i64;
    let submit = 1000 * number as i64;
    let eligible = submit + below(900);
    let job = Record {
        id: number.to_string(),
        submit,
        eligible,
        start: eligible + below(5000),
        run: 4 * (1 + below(2000)),
        suspended: 300 * below(2),
        width: 2 * (1 + below(8)),
        state: "COMPLETED",
    };
    let half = job.width / 2;
    let records = match below(5) {
        0 => {
            let first = Record { run: job.run / 2, state: "RESIZING", ..job.clone() };
            let resized = first.start + first.run + first.suspended;
            let times =
                Record { submit: resized, eligible: resized, start: resized, ..job.clone() };
            vec![Record { width: half, ..times }, first]
        }
        1 => (0..2)
            .map(|it| Record { id: format!("{number}+{it}"), width: half, ..job.clone() })
            .collect(),
        2 => vec![Record { id: format!("1_{number}"), ..job.clone() }],
        3 => vec![job.clone(), Record { id: format!("{number}.batch"), ..job.clone() }],
        _ => vec![job.clone()],
    };
    ([eligible, job.run, 86_400, job.width], records)
}

fn field(record: &Record, column: &str, time_format: usize, rng: &mut Rng) -> String {
    let clock = |it: i64| format!("{:02}:{:02}:{:02}", it / 3600, it / 60 % 60, it % 60);
    let moment = |time: i64| {
        let moment = Timestamp::from_second(EPOCH + time).unwrap();
        // The clocks go forward in the middle of the log.
        let hours = if time < 10_000 { 1 } else { 2 };
        match time_format {
            0 => Offset::UTC.to_datetime(moment).to_string(),
            1 => format!("{}+0{hours}00", Offset::constant(hours).to_datetime(moment)),
            _ => moment.as_second().to_string(),
        }
    };
    match column {
        "JobID" => record.id.clone(),
        "Submit" => moment(record.submit),
        "Eligible" => moment(record.eligible),
        "Start" => moment(record.start),
        "End" => moment(record.start + record.run + record.suspended),
        "Elapsed" => clock(record.run),
        "Suspended" => clock(record.suspended),
        "Timelimit" => "1-00:00:00".to_owned(),
        "NCPUS" | "AllocCPUS" => record.width.to_string(),
        "State" => record.state.to_owned(),
        "UID" => "1000".to_owned(),
        "User" | "Account" => "ann".to_owned(),
        "AllocTRES" | "Flags" | "NodeList" => "a=1,b=2".to_owned(),
        _ => TEXTS[rng.below(TEXTS.len())].to_owned(),
    }
}

/// Saves the records as two exports that share some.
fn save(records: &[Record], format: &str, delimiter: &str, rng: &mut Rng) -> String {
    let time_format = rng.below(3);
    let ending = if rng.chance(0.3) { delimiter } else { "" };
    let boundary = rng.below(records.len());
    let mut text = String::new();
    for export in [&records[..=boundary], &records[boundary.saturating_sub(5)..]] {
        text += &format!("{}{ending}\n", format.replace(',', delimiter));
        for record in export {
            let fields: Vec<String> =
                format.split(',').map(|column| field(record, column, time_format, rng)).collect();
            text += &format!("{}{ending}\n", fields.join(delimiter));
        }
    }
    text
}

#[test]
fn a_log_gives_the_same_jobs_however_it_was_saved() {
    for seed in 0..40 {
        let rng = &mut Seed(seed).rng();
        let (mut expected, records): (Vec<_>, Vec<_>) =
            (2..22).map(|number| draw_job(number, rng)).unzip();
        let first_arrival = expected[0][0];
        for [arrival, ..] in &mut expected {
            *arrival -= first_arrival;
        }
        let records = records.concat();
        for format in FORMATS {
            for delimiter in ["|", "\t", ",", ";", "^|^"] {
                let text = save(&records, format, delimiter, rng);
                assert_eq!(summary(&jobs(&text)), expected, "{text}");
            }
        }
    }
}
