//! Reads a spreadsheet's CSV file of queries, and finds the skill that each names.

use std::collections::HashMap;

use a2a_card_core::naming::{kebab_case, nearest};
use a2a_card_core::rules::finding::quoted;
use csv::{ReaderBuilder, StringRecord};

use super::corpus::Corpus;
use super::engine::Query;
use super::trial::Case;

/// Spreadsheets choose one by their locale.
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// How many rows a title and notes may take above the header.
const MOST_ROWS_ABOVE: usize = 20;

pub struct BadRow {
    /// 0 for the file as a whole.
    pub line: u64,
    pub problem: String,
    pub help: String,
}

struct Header {
    query: usize,
    skill: usize,
    agent: Option<usize>,
    cells: StringRecord,
}

pub fn from_csv(text: &str, corpus: &Corpus) -> Result<Vec<Case>, BadRow> {
    let (header, rows) =
        DELIMITERS.into_iter().find_map(|it| table(text, it)).ok_or_else(|| {
            let help = "start it with the line `query,skill`, or `query,agent,skill`";
            bad(0, "it has no header with the columns `query` and `skill`", help)
        })?;
    if let Some(name) =
        ["query", "skill", "agent"].iter().find(|it| columns(&header.cells, it).count() > 1)
    {
        return Err(bad(0, &format!("it has two columns named `{name}`"), "rename one of them"));
    }
    let skills = Skills::of(corpus);
    let mut cases = Vec::new();
    // Two tables that were joined repeat the header.
    for row in rows.filter(|row| row.iter().any(is_filled) && *row != header.cells) {
        let line = row.position().map_or(0, |position| line_of(position, text));
        let cell = |column| row.get(column).unwrap_or_default().trim();
        let (query, id) = (cell(header.query), cell(header.skill));
        let is_unnamed = |column| !header.cells.get(column).is_some_and(is_filled);
        let is_split = is_unnamed(header.query + 1) && is_filled(cell(header.query + 1));
        if is_split || row.iter().skip(header.cells.len()).any(is_filled) {
            return Err(bad(
                line,
                "this row has more cells than the header",
                "put a query that holds the delimiter in double quotes",
            ));
        }
        if has_stray_quote(text, &row) {
            return Err(bad(
                line,
                "a double quote is never closed, or not at the end of its cell",
                "close it, and write one inside a cell as `\"\"`",
            ));
        }
        if query.is_empty() || id.is_empty() {
            let problem =
                format!("this row has no `{}`", if id.is_empty() { "skill" } else { "query" });
            return Err(bad(line, &problem, "fill it in, or delete the row"));
        }
        let agent = header.agent.map(cell).filter(|name| !name.is_empty());
        let skill =
            skills.find(agent, id).map_err(|(problem, help)| BadRow { line, problem, help })?;
        let query = Query { text: query.to_owned(), example_of: None };
        cases.push(Case { query, skill, line: Some(line) });
    }
    if cases.is_empty() {
        return Err(bad(
            0,
            "it has no queries",
            "add a row for each thing that a caller would type",
        ));
    }
    Ok(cases)
}

fn bad(line: u64, problem: &str, help: &str) -> BadRow {
    BadRow { line, problem: problem.into(), help: help.into() }
}

/// The header and the rows below it, if this delimiter gives one.
fn table(text: &str, delimiter: u8) -> Option<(Header, impl Iterator<Item = StringRecord>)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    // No row can fail, as the text is in memory and rows may have any length.
    let mut rows = builder.from_reader(text.as_bytes()).into_records().flatten();
    let header = rows.by_ref().take(MOST_ROWS_ABOVE + 1).find_map(|cells| {
        let column = |name| columns(&cells, name).next();
        Some(Header {
            query: column("query")?,
            skill: column("skill")?,
            agent: column("agent"),
            cells,
        })
    })?;
    Some((header, rows))
}

/// The reader counts the empty lines above a row as part of it.
fn line_of(position: &csv::Position, text: &str) -> u64 {
    let rest = text.bytes().skip(position.byte() as usize);
    position.line() + rest.take_while(|&byte| byte == b'\n').count() as u64
}

fn columns(cells: &StringRecord, name: &str) -> impl Iterator<Item = usize> {
    cells.iter().enumerate().filter(move |(_, cell)| kebab_case(cell) == name).map(|(at, _)| at)
}

/// The reader lets a cell run from such a quote over the rows below it.
fn has_stray_quote(text: &str, row: &StringRecord) -> bool {
    let written = row.position().and_then(|it| text.get(it.byte() as usize..)).unwrap_or(text);
    let is_written_whole =
        |cell: &str| written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    row.iter().any(|cell| cell.contains('\n') && !is_written_whole(cell))
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}

/// As a spreadsheet may add a capital, and a person a space for a hyphen.
fn folded(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '_'], "-")
}

/// The judged skills, by their [`folded`] ids.
struct Skills<'a> {
    corpus: &'a Corpus,
    by_id: HashMap<String, Vec<usize>>,
}

impl<'a> Skills<'a> {
    fn of(corpus: &'a Corpus) -> Self {
        let mut by_id = HashMap::<_, Vec<_>>::new();
        for (index, skill) in corpus.judged() {
            by_id.entry(folded(&skill.id)).or_default().push(index);
        }
        Self { corpus, by_id }
    }

    /// The error is a problem and its help.
    fn find(&self, agent: Option<&str>, id: &str) -> Result<usize, (String, String)> {
        let skill = |index: &usize| &self.corpus.skills[*index];
        let owner = |index: &usize| self.corpus.agent_of(skill(index)).name.as_str();
        let alike = self.by_id.get(&folded(id)).map_or(&[][..], Vec::as_slice);
        let wanted = agent.map(folded);
        let is_owned =
            |index: &usize| wanted.as_ref().is_none_or(|name| folded(owner(index)) == *name);
        let mut found = Vec::from_iter(alike.iter().copied().filter(is_owned));
        let is_exact =
            |index: &usize| skill(index).id == id && agent.is_none_or(|name| owner(index) == name);
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        let id_shown = quoted(id);
        match (&found[..], alike, agent) {
            ([only], ..) => Ok(*only),
            ([one, other, ..], ..) if owner(one) != owner(other) => Err((
                format!(
                    "both {} and {} have the skill {id_shown}",
                    quoted(owner(one)),
                    quoted(owner(other))
                ),
                "give the agent's name in a column `agent`".into(),
            )),
            ([one, ..], ..) => Err((
                format!("two skills are {id_shown} of {}", quoted(owner(one))),
                "give each agent its own name, and each skill its own id".into(),
            )),
            ([], [other, ..], Some(agent)) => Err((
                format!("no agent {} has the skill {id_shown}", quoted(agent)),
                format!("{} has it", quoted(owner(other))),
            )),
            ([], ..) => {
                let ids = Vec::from_iter(self.corpus.judged().map(|(_, skill)| skill.id.as_str()));
                let help = match nearest(id, &ids) {
                    Some(meant) => format!("write {}", quoted(meant)),
                    None => "give the id of a skill that is tested: a public one, of a package or an INPUT that you chose".into(),
                };
                Err((format!("there is no skill {id_shown}"), help))
            }
        }
    }
}
