//! Matrix files as people save them.

use std::io::Write;

use gridsweep_mapping::{MatrixFile, Problem, Shape, read_matrix};

fn read(bytes: impl AsRef<[u8]>, shape: Option<&str>) -> Result<MatrixFile, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let shape = shape.map(|shape| Shape::parse(shape).unwrap());
    read_matrix(file.path(), shape).map_err(|error| error.to_string())
}

fn clean() -> Problem {
    Problem::new(Shape::new(2, 3).unwrap(), vec![4.5, 2.0, 9.0, 0.0, 7.25, 6.0]).unwrap()
}

#[test]
fn every_layout_gives_the_same_matrix() {
    for text in [
        "4.5 2 9\n0 7.25 6\n",
        "4.5,2,9\r\n0,7.25,6",
        "\u{feff}4,5;2;9\n;;\n0;7,25;6\n",
        "2 3\n4.5\n2\n9\n0\n7.25\n6\n",
        "2 3 1\r\n4.5\r\n2\r\n9\r\n0\r\n7.25\r\n6\r\n",
        "2 3\n4,5\n2\n9\n0\n7,25\n6\n",
        "2 3\n4.5\t2\t9\n0\t7.25\t6\n",
        "m1,m2,m3\n4.5,2,9\n0,7.25,6\n",
        "Times in seconds\n\nTask,A,B,C\nfirst,4.5,2,9\n\"second, long\",0,7.25,6\n",
        ",0,1,2\n0,4.5,2,9\n1,0,7.25,6\n",
        "2 3 1\n3\n0 4.5 1 2 2 9\n2 6 0 0 1 7.25\n",
    ] {
        assert_eq!(read(text, None).map(|file| file.problem), Ok(clean()), "{text:?}");
    }
}

#[test]
fn a_gzipped_file_is_read_unless_it_is_cut_off() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(b"4.5 2 9\n0 7.25 6\n").unwrap();
    let bytes = encoder.finish().unwrap();
    assert_eq!(read(&bytes, None).unwrap().problem, clean());
    assert!(read(&bytes[..bytes.len() - 6], None).err().unwrap().contains("cut off"));
}

#[test]
fn a_bare_column_needs_a_shape_unless_it_is_brauns() {
    let column = "4.5\n2\n9\n0\n7.25\n6\n";
    assert_eq!(read(column, Some("2x3")).unwrap().problem, clean());
    assert!(read(column, None).err().unwrap().contains("--shape"));
    let braun = read("1.5\n".repeat(8192), None).unwrap();
    assert_eq!((braun.problem.tasks(), braun.problem.machines()), (512, 16));
    assert!(braun.note.unwrap().contains("512x16"));
}

#[test]
fn bad_files_name_the_line_and_the_cause() {
    for (text, shape, expected) in [
        ("1.5 2\n3 -4\n", None, "line 2: the time `-4` is negative"),
        ("1.5 2\n3 NaN\n", None, "line 2"),
        ("1.5 2\n3 four\n", None, "line 2"),
        ("1.5 2 3\n4 5\n", None, "line 2: 2 values, where line 1 has 3"),
        ("2 3\n1\n2\n3\n4\n", None, "6 values, but lines 2 to 5 hold 4"),
        ("2 3\n1\n2\n3\n4\n5\n6\n", Some("3x2"), "the header says 2x3"),
        ("4 0\n", None, "zero machines"),
        ("100000 100000\n1\n", None, "2^28"),
        ("", None, "no times"),
        ("2 2\n1 5\n3 4\n", None, "may be a header"),
    ] {
        let message = read(text, shape).err().unwrap_or_default();
        assert!(message.contains(expected), "{text:?} gave {message:?}");
    }
}
