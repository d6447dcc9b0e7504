//! Traces in each format.

mod any_way;
mod sacct;

use gridsweep_grid::{Job, Overruns, Site, Trace, generate_sites, read_trace};

fn read(text: &str) -> Result<Trace, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read_trace(file.path()).map_err(|error| error.to_string())
}

fn sites() -> Vec<Site> {
    let mut sites = generate_sites(2, 4096, 1.0);
    sites[0].name = "east".to_owned();
    sites[1].name = "far west".to_owned();
    sites
}

fn jobs(text: &str) -> Vec<Job> {
    read(text).unwrap_or_else(|error| panic!("{error} in\n{text}")).fitted(&sites()).unwrap().jobs
}

/// Each job's submit time, run time, estimate and width.
fn summary(jobs: &[Job]) -> Vec<[i64; 4]> {
    jobs.iter().map(|job| [job.submit, job.run, job.estimate, job.width.into()]).collect()
}

fn homes(text: &str) -> Vec<u32> {
    jobs(text).iter().map(|job| job.home).collect()
}

/// A line of SWF for a job of 2 processors that asks for 500 seconds.
fn line(id: i64, submit: i64, run: i64, status: i64, user: i64, partition: i64) -> String {
    format!("{id} {submit} 0 {run} 2 -1 -1 2 500 -1 {status} {user} 1 1 1 {partition} -1 -1\n")
}

#[test]
fn pieces_are_joined_unless_the_whole_job_has_a_line() {
    let lines = [
        line(1, 0, 100, 2, 1, 1),
        line(2, 5, 70, 1, 1, 1),
        line(2, 5, 30, 2, 1, 1),
        line(1, -1, 200, 3, 1, 1),
        line(2, -1, 40, 4, 1, 1),
    ];
    assert_eq!(summary(&jobs(&lines.concat())), [[0, 300, 500, 2], [5, 70, 500, 2]]);
}

#[test]
fn overruns_are_cut_unless_the_header_or_the_user_keeps_them() {
    let text = line(1, 0, 900, 1, 1, 1);
    assert_eq!(summary(&jobs(&text)), [[0, 500, 500, 2]]);
    assert_eq!(summary(&jobs(&format!("; AllowOveruse: True\n{text}"))), [[0, 900, 500, 2]]);
    let mut trace = read(&text).unwrap();
    trace.overruns = Overruns::Keep;
    assert_eq!(trace.fitted(&sites()).unwrap().jobs[0].run, 900);
}

#[test]
fn one_partition_names_no_homes() {
    let trace = |second| line(1, 0, 9, 1, 7, 2) + &line(2, 1, 9, 1, 8, second);
    assert_eq!(homes(&trace(1)), [1, 0]);
    assert_eq!(homes(&trace(2)), [0, 1]);
}

#[test]
fn a_grid_workload_has_its_homes_in_field_17() {
    let job = |id: usize, origin: &str| {
        let numbers = format!("{id} {id} 0 9 1 -1 -1 1 9 -1 1").replace(' ', "\t");
        format!("{numbers}\tann\tg\tmy app\tq\t{id}\t{origin}{}\n", "\t-1".repeat(12))
    };
    assert_eq!(homes(&(job(1, "far west") + &job(2, "east") + &job(3, "far west"))), [1, 0, 1]);
}

#[test]
fn only_the_first_line_may_name_the_columns() {
    let heading = "a b c d e f g h i j k l m n o p q r\n";
    let job = line(1, 0, 9, 1, 1, 1);
    assert_eq!(jobs(&format!("{heading}{job}")), jobs(&job));
    assert!(read(&format!("{job}{heading}")).unwrap_err().contains("line 2: field 1 is `a`"));
}

#[test]
fn a_table_follows_the_rules_of_a_log() {
    let table = "Submit;Run time;Width;user;name\n4;9,6;2;ann;a\n4;0;2;bob;b\n1;9,6;2;bob;c\n";
    assert_eq!(summary(&jobs(table)), [[1, 10, 10, 2], [4, 10, 10, 2]]);
    assert_eq!(jobs(table).iter().map(|job| job.user).collect::<Vec<_>>(), [0, 1]);
    let message = read(&table.replace(";2;ann", ";1,5;ann")).unwrap_err();
    assert!(message.contains("line 2: its width is 1.5, not a whole number"), "{message}");
    assert!(read("submit,run,cores\n0,5,2\n").unwrap_err().contains("--column width=HEADING"));
}
