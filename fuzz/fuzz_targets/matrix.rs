#![no_main]

use gridsweep_fuzz::Files;
use gridsweep_mapping::{MatrixOptions, Missing, RowsAre, Shape, read_matrix};

// The first two bytes choose the options. The rest may be text, gzip, a workbook or an array.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [size, flags, content @ ..] = bytes else { return };
    let tasks = usize::from(size & 7);
    let machines = usize::from(size >> 3 & 7);
    let two_bits = |shift: u8| usize::from(flags >> shift & 3);
    let options = MatrixOptions {
        shape: Shape::new(tasks, machines).ok().filter(|_| *size >= 128),
        heading: [None, None, Some(true), Some(false)][two_bits(0)],
        name_columns: two_bits(2).checked_sub(1),
        rows: [None, None, Some(RowsAre::Tasks), Some(RowsAre::Machines)][two_bits(4)],
        missing: if two_bits(6) == 3 { Missing::Forbidden } else { Missing::Refused },
    };
    let files = Files::default();
    let Ok(matrix) = read_matrix(&files.write("matrix", content), options) else { return };
    let problem = matrix.problem;
    assert!(options.shape.is_none() || (problem.tasks(), problem.machines()) == (tasks, machines));
    for row in problem.rows() {
        assert!(row.iter().all(|time| (0.0..=1e100).contains(time) || *time == f64::INFINITY));
        assert!(row.iter().any(|time| time.is_finite()));
    }
});
