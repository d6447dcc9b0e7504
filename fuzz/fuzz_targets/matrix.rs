#![no_main]

use gridsweep_mapping::{Shape, read_matrix};

// The first byte may give a shape, which the matrix must then have.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&size, text)) = bytes.split_first() else { return };
    let (tasks, machines) = (usize::from(size & 7), usize::from(size >> 3 & 7));
    let shape = Shape::new(tasks, machines).ok().filter(|_| size >= 128);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    if let Ok(matrix) = read_matrix(file.path(), shape) {
        assert!(
            shape.is_none()
                || (matrix.problem.tasks(), matrix.problem.machines()) == (tasks, machines)
        );
        assert!(matrix.problem.rows().flatten().all(|time| (0.0..=1e100).contains(time)));
    }
});
