//! Text and workbooks as rows of cells.

use std::io::{Cursor, Write};

use gridsweep_core::Result;
use gridsweep_input::{Content, Row, Source};
use zip::write::SimpleFileOptions;

/// Each row as its line and its cells, such as `1: a/b`.
fn rows(bytes: &[u8]) -> Result<Vec<String>> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let show = |row: Row| {
        let cells: Vec<&str> = row.cells(0..row.width()).collect();
        format!("{}: {}", row.line, cells.join("/"))
    };
    Source::from(file.path()).read(Content::into_rows)?.map(|row| row.map(show)).collect()
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(text.as_bytes()).unwrap();
    gzip.finish().unwrap()
}

/// The least workbook whose one sheet has these rows of XML.
fn workbook(rows: &str) -> Vec<u8> {
    workbook_of(&[("S", &format!("<sheetData>{rows}</sheetData>"))], "")
}

/// A workbook of sheets, each with its name and its XML. `settings` follow the list of sheets.
fn workbook_of(sheets: &[(&str, &str)], settings: &str) -> Vec<u8> {
    let relationship = |id: &str, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!("<Relationship Id='{id}' Type='{kinds}/{kind}' Target='{target}'/>")
    };
    let mut parts = Vec::new();
    let mut listed = String::new();
    let mut links = String::new();
    for (name, xml) in sheets {
        listed += &format!("<sheet name='{name}' sheetId='1' r:id='{name}'/>");
        links += &relationship(name, "worksheet", &format!("worksheets/{name}.xml"));
        parts.push((format!("xl/worksheets/{name}.xml"), format!("<worksheet>{xml}</worksheet>")));
    }
    let root = relationship("a", "officeDocument", "xl/workbook.xml");
    for (name, xml) in [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook><sheets>{listed}</sheets>{settings}</workbook>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
    ] {
        parts.push((name.to_owned(), xml));
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A sheet's XML, from each cell's place and its number or text.
fn sheet(cells: &[(&str, &str)]) -> String {
    let cell = |(place, value): &(&str, &str)| match value.parse::<f64>() {
        Ok(_) => format!("<c r='{place}'><v>{value}</v></c>"),
        Err(_) => format!("<c r='{place}' t='inlineStr'><is><t>{value}</t></is></c>"),
    };
    format!("<sheetData><row>{}</row></sheetData>", cells.iter().map(cell).collect::<String>())
}

#[test]
fn lines_keep_their_numbers_under_any_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = ["\u{feff}a;b", "", ";;", "# note", "1,5; 2;"].join(ending);
        assert_eq!(rows(text.as_bytes()).unwrap(), ["1: a/b", "5: 1,5/2/"]);
        // A line of 7 bytes puts its ending at every offset from the end of a block.
        let long = rows(format!("é,12{ending}").repeat(70_000).as_bytes()).unwrap();
        assert_eq!((long.len(), long[69_999].as_str()), (70_000, "70000: é/12"));
    }
}

#[test]
fn utf16_and_stray_bytes_are_read() {
    let utf16 = "\u{feff}é\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(rows(&utf16.collect::<Vec<u8>>()).unwrap(), ["1: é/1"]);
    assert_eq!(rows(b"caf\xe9,1").unwrap(), ["1: caf\u{fffd}/1"]);
}

#[test]
fn quoted_cells_hold_separators_and_line_breaks() {
    let text = b"\"a;b, \"\"c\"\"\",1\n\"two\nlines\",2\nlast,3";
    assert_eq!(rows(text).unwrap(), ["1: a;b, \"c\"/1", "2: two\nlines/2", "4: last/3"]);
    assert_eq!(rows(b"\"a b\"  1 \"\" 2").unwrap(), ["1: a b/1//2"]);
    let error = rows(b"1,2\n\"open,3\n4,5\n").unwrap_err();
    assert_eq!(error.to_string(), "line 2: a quote is never closed");
}

#[test]
fn a_cut_off_gzip_file_is_an_error() {
    let text: String = (0..500).map(|number| format!("{number}\n")).collect();
    let bytes = gzipped(&text);
    assert_eq!(rows(&bytes).unwrap().len(), 500);
    for kept in [bytes.len() / 2, bytes.len() - 1] {
        assert!(rows(&bytes[..kept]).unwrap_err().to_string().contains("cut off"));
    }
}

#[test]
fn a_workbook_keeps_each_cell_in_its_place() {
    let sheet = "<row r='2'><c r='A2' t='inlineStr'><is><t>task</t></is></c>\
        <c r='C2'><v>0.1</v></c></row><row r='4'><c r='B4'><v>7</v></c></row>";
    let bytes = workbook(sheet);
    assert_eq!(rows(&bytes).unwrap(), ["2: task//0.1", "4: /7/"]);
    assert!(rows(&bytes[..bytes.len() / 2]).unwrap_err().to_string().contains(".xlsx"));
}

#[test]
fn a_formula_gives_its_value_only_if_that_was_calculated() {
    let read = |cell: &str, settings| {
        let xml = format!("<sheetData><row><c r='A1'><v>1</v></c>{cell}</row></sheetData>");
        rows(&workbook_of(&[("S", &xml)], settings)).map_err(|error| error.to_string())
    };
    let on_load = "<calcPr fullCalcOnLoad='1'/>";
    let zero = "<c r='B1'><f>A1-1</f><v>0</v></c>";
    assert_eq!(read(zero, "").unwrap(), ["1: 1/0"]);
    assert_eq!(read("<c r='B1'><f>A1+1</f><v>2</v></c>", on_load).unwrap(), ["1: 1/2"]);
    assert_eq!(read("<c r='B1' t='str'><f>\"\"</f><v></v></c>", "").unwrap(), ["1: 1"]);
    for (cell, settings) in [(zero, on_load), ("<c r='B1'><f>A1</f><v/></c>", "")] {
        let message = read(cell, settings).unwrap_err();
        assert!(message.contains("line 1: column 2 has a formula that was never"), "{message}");
    }
}

#[test]
fn a_merged_value_holds_for_all_that_it_covers_unless_it_is_a_title() {
    let cells = sheet(&[("A1", "Title"), ("A2", "x"), ("B2", "10"), ("A3", "y"), ("B3", "99")]);
    let merged = |range: &str| {
        let merges = format!("<mergeCell ref='A1:B1'/><mergeCell ref='{range}'/>");
        rows(&workbook_of(&[("S", &format!("{cells}<mergeCells>{merges}</mergeCells>"))], ""))
    };
    assert_eq!(merged("B2:B3").unwrap(), ["1: Title/", "2: x/10", "3: y/10"]);
    assert!(merged("B2:XFD1048576").unwrap_err().to_string().contains("past the limit"));
}

#[test]
fn the_only_sheet_with_data_is_read_and_several_are_refused_by_name() {
    let notes = sheet(&[("A1", "Read me")]);
    let times = sheet(&[("A1", "7")]);
    assert_eq!(rows(&workbook_of(&[("Notes", &notes), ("T", &times)], "")).unwrap(), ["1: 7"]);
    let error = rows(&workbook_of(&[("A", &times), ("Notes", &notes), ("B", &times)], ""));
    assert!(error.unwrap_err().to_string().contains("hold data: `A`, `B`; give --sheet NAME"));
}

#[test]
fn a_file_that_unpacks_too_far_is_refused() {
    let comment = gzipped(&format!("# {}\n", "x".repeat(1 << 20)));
    for bytes in [comment.repeat(1000), workbook(&" ".repeat(20 << 20))] {
        assert!(rows(&bytes).unwrap_err().to_string().contains("unpacks past the limit"));
    }
}
