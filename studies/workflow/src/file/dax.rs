//! Pegasus's XML.

use gridsweep_core::{Error, Result, require};
use gridsweep_input::on_line;
use roxmltree::{Document, Node};

use super::draft::{Draft, Files, number};

pub(super) fn read(text: &str) -> Result<Draft> {
    // By default the parser refuses a document that declares entities, so it expands none.
    let not_dax = |error| Error::new(format!("it is not DAX: {error}"));
    let document = Document::parse(text).map_err(not_dax)?;
    let root = document.root_element();
    require!(root.has_tag_name("adag"), "it is not DAX, whose outermost element is <adag>");
    let located = |node: Node, result: Result<()>| {
        result
            .map_err(|error| on_line(document.text_pos_at(node.range().start).row as usize, error))
    };

    let mut draft = Draft::default();
    let mut files = Vec::new();
    // A whole workflow may stand in for a job.
    let is_job = |node: &Node| ["job", "dax", "dag"].iter().any(|&name| node.has_tag_name(name));
    for job in root.children().filter(is_job) {
        let mut own = Files::default();
        located(job, add_job(job, &mut draft))?;
        for uses in elements(job, "uses") {
            located(uses, add_file(uses, &mut own, &mut draft))?;
        }
        files.push(own);
    }
    for child in elements(root, "child") {
        for parent in elements(child, "parent") {
            let mut add = || draft.edge(required(parent, "ref")?, required(child, "ref")?, 0.0);
            located(parent, add())?;
        }
    }
    draft.size_edges_by(&files)?;
    Ok(draft)
}

fn add_job(job: Node, draft: &mut Draft) -> Result<()> {
    // From version 3, the run time may be in a profile.
    let profile = elements(job, "profile").find(|it| it.attribute("key") == Some("runtime"));
    let run_time = job.attribute("runtime").or(profile.and_then(|it| it.text()));
    draft.task(required(job, "id")?, &[run_time.map(|it| number(it, "runtime")).transpose()?])
}

fn add_file<'a>(uses: Node<'a, '_>, files: &mut Files<'a>, draft: &mut Draft) -> Result<()> {
    let name = uses.attribute("name").map_or_else(|| required(uses, "file"), Ok)?;
    let size = uses.attribute("size").map(|size| number(size, "size")).transpose()?;
    draft.file(files, name, uses.attribute("link").unwrap_or("none"), size)
}

fn elements<'a, 'b>(node: Node<'a, 'b>, name: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn required<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    let missing = || Error::new(format!("<{}> has no `{name}`", node.tag_name().name()));
    node.attribute(name).ok_or_else(missing)
}
