//! Graphviz's DOT. Tasks and edges have a `size` in daggen's files, and a `Weight` in Sinnen's.

use std::collections::HashMap;

use graphviz_rust::dot_structures::{Attribute, EdgeTy, Graph, GraphAttributes, Id, Stmt, Vertex};
use gridsweep_core::{Error, Result, require};
use gridsweep_input::excerpt;

use super::draft::{Draft, number};

/// The parser's time may double with each level of braces.
const MAX_DEPTH: i64 = 8;
/// The parser takes about 100 bytes of memory for each one of text.
const MAX_BYTES: usize = 64 << 20;

/// What the statements have said so far. A task may be named in several.
#[derive(Default)]
struct Statements {
    names: Vec<String>,
    run_times: HashMap<String, Option<f64>>,
    edges: Vec<(String, String, Option<f64>)>,
    has_bytes: bool,
}

pub(super) fn read(text: &str) -> Result<Draft> {
    require!(text.len() <= MAX_BYTES, "DOT is limited to 64 MiB; give a larger graph as tables");
    let mut depth = 0;
    for byte in text.bytes() {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        require!(depth <= MAX_DEPTH, "its braces are nested past the limit of {MAX_DEPTH}");
    }
    let Graph::DiGraph { stmts, .. } =
        graphviz_rust::parse(text).map_err(|it| syntax_error(&it))?
    else {
        return Err(Error::new("its edges have no direction; a workflow is a `digraph`"));
    };
    let mut statements = Statements::default();
    statements.add(&stmts, [None, None])?;

    let mut draft = Draft::default();
    draft.has_bytes = statements.has_bytes;
    for name in &statements.names {
        draft.task(name, &[statements.run_times[name]])?;
    }
    for (from, to, data) in statements.edges {
        if data.is_none() {
            draft.repair("edge", "with no size or weight, taken as 0");
        }
        draft.edge(&from, &to, data.unwrap_or(0.0))?;
    }
    Ok(draft)
}

/// The parser's message starts with ` --> LINE:COLUMN`, and then quotes the line.
fn syntax_error(message: &str) -> Error {
    let place = message.lines().next().unwrap_or_default().trim_start_matches([' ', '-', '>']);
    Error::new(format!("line {}: this cannot be read as DOT", place.replace(':', ", column ")))
        .advise("an edge needs one task at each end, and a number such as 1e3 needs quotes")
}

impl Statements {
    /// The defaults are the amounts of a task and of an edge that give none.
    fn add(
        &mut self,
        statements: &[Stmt],
        [mut of_task, mut of_edge]: [Option<f64>; 2],
    ) -> Result<()> {
        for statement in statements {
            match statement {
                Stmt::Subgraph(subgraph) => self.add(&subgraph.stmts, [of_task, of_edge])?,
                Stmt::GAttribute(GraphAttributes::Node(list)) => {
                    of_task = self.amount(list)?.or(of_task)
                }
                Stmt::GAttribute(GraphAttributes::Edge(list)) => {
                    of_edge = self.amount(list)?.or(of_edge)
                }
                Stmt::GAttribute(GraphAttributes::Graph(_)) | Stmt::Attribute(_) => {}
                Stmt::Node(node) => {
                    let name = self.mention(&node.id.0, of_task);
                    let place = |error: Error| error.at(format_args!("task {}", excerpt(&name)));
                    if let Some(run_time) = self.amount(&node.attributes).map_err(place)? {
                        self.run_times.insert(name, Some(run_time));
                    }
                }
                Stmt::Edge(edge) => {
                    let vertices = match &edge.ty {
                        EdgeTy::Pair(from, to) => vec![from, to],
                        EdgeTy::Chain(chain) => chain.iter().collect(),
                    };
                    let mut names = Vec::new();
                    for vertex in vertices {
                        let Vertex::N(node) = vertex else {
                            return Err(Error::new(
                                "an edge joins a subgraph; give each task its own",
                            ));
                        };
                        names.push(self.mention(&node.0, of_task));
                    }
                    let place = |error: Error| {
                        error.at(format_args!("an edge from {}", excerpt(&names[0])))
                    };
                    let data = self.amount(&edge.attributes).map_err(place)?.or(of_edge);
                    self.edges
                        .extend(names.windows(2).map(|it| (it[0].clone(), it[1].clone(), data)));
                }
            }
        }
        Ok(())
    }

    /// Makes a task known, and gives its name.
    fn mention(&mut self, id: &Id, default: Option<f64>) -> String {
        let name = text(id);
        if !self.run_times.contains_key(name) {
            self.run_times.insert(name.to_owned(), default);
            self.names.push(name.to_owned());
        }
        name.to_owned()
    }

    fn amount(&mut self, attributes: &[Attribute]) -> Result<Option<f64>> {
        for key in ["weight", "size"] {
            if let Some(found) = attributes.iter().rfind(|it| text(&it.0).eq_ignore_ascii_case(key))
            {
                self.has_bytes |= key == "size";
                return number(text(&found.1), key).map(Some);
            }
        }
        Ok(None)
    }
}

/// A name or a value, which is the same with quotes and without.
fn text(id: &Id) -> &str {
    match id {
        Id::Escaped(quoted) => &quoted[1..quoted.len() - 1],
        Id::Html(text) | Id::Plain(text) | Id::Anonymous(text) => text,
    }
}
