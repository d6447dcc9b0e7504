//! Matrix files as people save them.

mod any_way;

use gridsweep_mapping::{MatrixFile, MatrixOptions, Missing, Problem, RowsAre, Shape, read_matrix};

const INF: f64 = f64::INFINITY;

/// Reads a file under options such as `shape=2x3 heading=yes`.
fn read(bytes: impl AsRef<[u8]>, flags: &str) -> Result<MatrixFile, String> {
    let mut options = MatrixOptions::default();
    for flag in flags.split_whitespace() {
        match flag.split_once('=').unwrap() {
            ("shape", shape) => options.shape = Some(Shape::parse(shape).unwrap()),
            ("heading", answer) => options.heading = Some(answer == "yes"),
            ("names", count) => options.name_columns = Some(count.parse().unwrap()),
            ("rows", "tasks") => options.rows = Some(RowsAre::Tasks),
            ("rows", "machines") => options.rows = Some(RowsAre::Machines),
            ("missing", "forbidden") => options.missing = Missing::Forbidden,
            _ => panic!("unknown flag {flag}"),
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read_matrix(file.path(), options).map_err(|error| error.to_string())
}

fn problem(bytes: impl AsRef<[u8]>, flags: &str) -> Result<Problem, String> {
    read(bytes, flags).map(|file| file.problem)
}

fn clean() -> Problem {
    Problem::from_rows(&[[4.5, 2.0, 9.0], [0.0, 7.25, 6.0]]).unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, flags: &str, expected: &str) {
    let text = String::from_utf8_lossy(bytes.as_ref());
    let message = read(&bytes, flags).err().unwrap_or_default();
    assert!(message.contains(expected), "{text:?} gave {message:?}");
}

#[test]
fn what_is_certain_is_read() {
    for text in [
        "4.5 2 9\n0 7.25 6\n",
        "4.5,2,9\r\n0,7.25,6",
        "\u{feff}4,5;2;9\n;;\n0;7,25;6\n",
        "\t4.5\t2\t9\t\n\t0\t7.25\t6\t\n",
        "2 3\n4.5\n2\n9\n0\n7.25\n6\n",
        "2 3 1\r\n4.5\r\n2\r\n9\r\n0\r\n7.25\r\n6\r\n",
        "2 3\n4,5\n2\n9\n0\n7,25\n6\n",
        "2;3\n4,5;\n2;\n9;\n0;\n7,25;\n6;\n",
        "2 3\n4.5\t2\t9\n0\t7.25\t6\n",
        "2 3 1\n3\n0 4.5 1 2 2 9\n2 6 0 0 1 7.25\n",
        "m1,m2,m3\n4.5,2,9\n0,7.25,6\n",
        "cpu,gpu,fpga\n4.5,2,9\n0,7.25,6\n",
        "Experiment 3\n4.5 2 9\n0 7.25 6\n",
        "Times in seconds\n\nTask,A,B,C\nfirst,4.5,2,9\n\"second, long\",0,7.25,6\n",
        "t1,4.5,2,9\nt2,0,7.25,6\n",
        "Benchmark,MIPS,MIPS,MIPS\nBenchmark,500,900,700\nfft,4.5,2,9\nlu,0,7.25,6\n",
        "4.5,2,9,t1\n0,7.25,6,t2\n",
        "m1,task,m2,m3\n4.5,17,2,9\n0,4,7.25,6\n",
        "8,16,32,task\n4.5,2,9,a\n0,7.25,6,b\n",
        ",0,1,2\n0,4.5,2,9\n1,0,7.25,6\n",
        ",Unnamed: 0,0,1,2\n0,0,4.5,2,9\n1,1,0,7.25,6\n",
        " A B C\n0 4.5 2 9\n1 0 7.25 6\n",
        "\"\",\"task\",\"A\",\"B\",\"C\"\n\"1\",17,4.5,2,9\n\"2\",4,0,7.25,6\n",
        "task,8,16,32\na,4.5,2,9\nb,0,7.25,6\n",
        "Machine,Task1,Task2\nVM1,4.5,0\nVM2,2,7.25\nVM3,9,6\n",
        "time,machine,task\n6,2,10\n4.5,0,9\n2,1,9\n9,2,9\n0,0,10\n7.25,1,10\n",
    ] {
        assert_eq!(problem(text, ""), Ok(clean()), "{text:?}");
    }
}

#[test]
fn what_could_be_two_things_is_refused_until_it_is_settled() {
    for (text, flag, settled_by) in [
        ("1,4.5,2,9\n0,0,7.25,6\n", "--name-columns 1", "names=1"),
        ("run_no,A,B,C\n70,4.5,2,9\n12,0,7.25,6\n", "--name-columns 1", "names=1"),
        ("17,a,4.5,2,9\n4,b,0,7.25,6\n", "--name-columns 1", "names=1"),
        ("A,B,C,run_no\n4.5,2,9,70\n0,7.25,6,12\n", "--shape 2x3", "shape=2x3"),
        ("8,16,32,label\n4.5,2,9,t1\n0,7.25,6,t2\n", "--heading yes", "heading=yes"),
        ("0,1,2\n4.5,2,9\n0,7.25,6\n", "--heading yes", "heading=yes"),
        ("GHz,2.4,3,3.6\nt0,4.5,2,9\nt1,0,7.25,6\n", "--heading yes", "heading=yes"),
        ("2,3,\n4.5,2,9\n0,7.25,6\n", "--shape 2x3", "heading=yes"),
        ("VM1,4.5,0\nVM2,2,7.25\nVM3,9,6\n", "--rows machines", "rows=machines"),
        ("4.5\n2\n9\n0\n7.25\n6\n", "--shape", "shape=2x3"),
    ] {
        assert_refused(text, "", flag);
        assert_eq!(problem(text, settled_by), Ok(clean()), "{text:?}");
        assert_eq!(problem(text, "shape=2x3"), Ok(clean()), "{text:?}");
    }
    let counting = Problem::from_rows(&[[1.0, 2.0], [2.0, 7.0]]);
    assert_eq!(problem("1,2\n2,7\n", "heading=no names=0").ok(), counting.ok());
}

#[test]
fn the_reading_says_where_the_heading_and_the_names_were() {
    let reading = read("Times\ntask,A,B\nx,1.5,inf\n", "").unwrap().reading;
    let expected = "1 task x 2 machines; 1 forbidden cell; heading on line 2; names in column 1";
    assert_eq!(reading, expected);
    assert!(read("A,B,task\n1.5,2,7\n", "").unwrap().reading.ends_with("names in column 3"));
}

#[test]
fn bare_values_have_brauns_size_only_under_brauns_names() {
    let folder = tempfile::tempdir().unwrap();
    for (name, is_brauns) in [
        ("u_c_hihi.0", true),
        ("U_S_LOLO.12.txt", true),
        ("times.txt", false),
        ("A.u_c_hihi", false),
        ("1024x8-u_c_hihi.0", false),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, "1.5\n".repeat(8192)).unwrap();
        match read_matrix(&path, MatrixOptions::default()) {
            Ok(file) => assert!(is_brauns && file.problem.machines() == 16, "{name}"),
            Err(error) => assert!(!is_brauns && error.to_string().contains("--shape"), "{name}"),
        }
    }
}

#[test]
fn identical_machines_share_each_length() {
    let expected = Problem::from_rows(&[[7.0, 7.0], [5.0, 5.0], [4.0, 4.0]]).unwrap();
    for text in ["p p_cmax 3 2\n7 5 4 0\n", "c made in 2020\nP P_CMAX 3 2\n7\n5\n4\n"] {
        for flags in ["", "heading=yes", "shape=3x2"] {
            assert_eq!(problem(text, flags).as_ref(), Ok(&expected), "{text:?}");
        }
    }
}

#[test]
fn a_missing_time_keeps_its_place() {
    let expected = Problem::from_rows(&[[INF, 1.5, 3.0], [2.5, 4.0, INF]]).unwrap();
    for (text, place) in [
        ("gpu,a,b\nNA,1.5,3\n2.5,4,-\n", "line 2: column 1"),
        ("A\tB\tC\n\t1.5\t3\n2.5\t4\t\n", "line 2: column 1"),
        (",1.5,3\n2.5,4,\n", "line 1: column 1"),
        ("task,vm,time\nx,a,NA\nx,b,1.5\nx,c,3\ny,a,2.5\ny,b,4\n", "line 2: column 3"),
    ] {
        assert_refused(text, "", place);
        assert_refused(text, "", "--missing forbidden");
        assert_eq!(problem(text, "missing=forbidden").as_ref(), Ok(&expected), "{text:?}");
    }
    assert_eq!(problem("Inf 1.5 3\n2.5 4 inf\n", ""), Ok(expected));
    assert_refused("A,B\n4,5\nNA,inf\n", "missing=forbidden", "line 3: this task can run on no");
}

#[test]
fn bad_files_name_the_line_and_the_cause() {
    for (text, flags, expected) in [
        ("1.5 2\n3 -4\n", "", "line 2: column 2 is negative"),
        ("1.5 2\n3 four\n", "", "line 2: column 2 is `four`"),
        ("1.5 2 3\n4 5\n", "", "line 2: 2 cells, where other lines have 3"),
        ("t0,5.5\nt1,4,5\n", "", "line 1: 2 cells"),
        ("gpu,cpu\nx,5\nx,7\n", "", "line 2: column 1 is `x`"),
        ("A,B,task\n4.5,6,1\n3,2,1\n", "", "line 1: `task` seems to head names, but some repeat"),
        ("task,A,B\nx,4,5\ny,3,1\n,7,6\n", "", "line 4: this row has no name"),
        ("run_no,A,B,batch_no\n7,4.5,2,9\n3,1,1,8\n", "shape=2x3", "--name-columns 1"),
        ("p p_cmax 3 2\n7 5 0\n", "", "line 1 says 3 tasks, but the file holds 2 lengths"),
        ("p q 5 2\n7 5 4 3 3 0\n", "heading=yes", "line 1: it has fewer cells"),
        ("1 2 1\n2\n0 5 1 6\nSSD\n", "", "line 4: more follows the matrix's 1 task"),
        ("2 3\n4 5 6\n7 8 9\nSetups\n", "", "line 4: more follows the matrix's 2 tasks"),
        ("A,B,mean\n4,6,5\n", "", "`mean` looks like a summary"),
        ("t1,4,6\nt2,5,7\nTotal,9,13\n", "heading=no", "line 3: `Total` looks like a summary"),
        ("0,0,5\n0,1,7\n1,0,3\n1,1,4\n", "", "a task, a machine and a time"),
        ("task,machine,time\na,x,5\na,x,7\n", "", "line 3: this task already has a time"),
        ("task,machine,time\na,x,5\nb,y,7\n", "", "task `a` has no time on machine `y`"),
        ("2 3\n1\n2\n3\n4\n", "", "6 values, but the file holds 4"),
        ("2 3\n1\n2\n3\n4\n5\n6\n", "shape=3x2", "line 1 says 2x3"),
        ("4 0\n", "", "zero machines"),
        ("0 1 2\n0 4.5 2 9\n1 8 7 6\n", "", "--heading yes"),
        ("100000 100000\n1\n", "", "2^28"),
        ("", "", "no times"),
    ] {
        assert_refused(text, flags, expected);
    }
}

/// A `.npy` file with this header's fields and these bytes.
fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn an_array_is_read_in_either_order() {
    let by_row = [4.5, 2.0, 9.0, 0.0, 7.25, 6.0].map(f64::to_le_bytes).concat();
    let by_column = [4.5, 0.0, 2.0, 7.25, 9.0, 6.0].map(f32::to_be_bytes).concat();
    assert_eq!(problem(npy("<f8", "False", "(2, 3)", &by_row), ""), Ok(clean()));
    assert_eq!(problem(npy("<f8", "False", "(6,)", &by_row), "shape=2x3"), Ok(clean()));
    assert_eq!(problem(npy(">f4", "True", "(2, 3)", &by_column), ""), Ok(clean()));
    assert_eq!(problem(npy(">f4", "False", "(3, 2)", &by_column), "rows=machines"), Ok(clean()));
    for (descr, shape, expected) in [
        ("<f8", "(2, 4)", "cut off"),
        ("<f8", "(1, 2, 3)", "3 dimensions"),
        ("<f8", "(100000, 100000)", "2^28"),
        ("<f8", "(4294967296, 4294967296)", "not a plain array"),
        ("<c16", "(1, 3)", "save it as float64"),
    ] {
        assert_refused(npy(descr, "False", shape, &by_row), "", expected);
    }
}

#[test]
fn a_file_of_nothing_but_names_is_refused() {
    assert_refused("name,ions\nc.,513,skcu\n", "", "there are no times beside the names");
}
