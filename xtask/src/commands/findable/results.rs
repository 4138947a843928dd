//! Prints how each skill fared, as a table or as JSON.

use a2a_card_core::rules::finding::quoted;
use serde::Serialize;
use serde_json::json;

use crate::cards::search::{Corpus, Standing};
use crate::io::failure::Outcome;
use crate::io::text::counted;
use crate::io::{report, terminal};

const MOST_RIVALS_SHOWN: usize = 3;
const MOST_TAGS_SHOWN: usize = 50;

pub struct Results<'a> {
    pub corpus: &'a Corpus,
    pub standings: Vec<Standing<'a>>,
    pub top: usize,
    /// The name of the file of queries, unless they are the examples.
    pub file: Option<String>,
}

#[derive(Serialize)]
struct Summary<'a> {
    queries: usize,
    first: usize,
    top: usize,
    skills: Vec<Row<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    agent: &'a str,
    skill: &'a str,
    queries: usize,
    first: usize,
    top: usize,
    rivals: Vec<Rival<'a>>,
    suggested_tags: &'a [String],
}

#[derive(Serialize)]
struct Rival<'a> {
    agent: &'a str,
    skill: &'a str,
    queries: usize,
}

impl Results<'_> {
    pub fn sum(&self, count: fn(&Standing) -> usize) -> usize {
        self.standings.iter().map(count).sum()
    }

    pub fn label(&self, skill: usize) -> String {
        let (agent, id) = self.names(skill);
        format!("{} of {}", quoted(id), quoted(agent))
    }

    fn names(&self, skill: usize) -> (&str, &str) {
        let skill = &self.corpus.skills[skill];
        (&self.corpus.agent_of(skill).name, &skill.id)
    }

    /// The skill's tags with the suggested ones, in the syntax that it is written in.
    pub fn tags_line(&self, standing: &Standing) -> Option<String> {
        standing.suggested_tags.first()?;
        let skill = &self.corpus.skills[standing.skill];
        let is_in_source = self.corpus.agent_of(skill).is_in_source;
        let literal =
            |tag: &String| if is_in_source { format!("{tag:?}") } else { json!(tag).to_string() };
        // Each missed query repeats the line.
        let is_short =
            skill.tags.len() <= MOST_TAGS_SHOWN && skill.tags.iter().all(|tag| tag.len() <= 100);
        let mut tags = if is_short {
            skill.tags.iter().map(literal).collect()
        } else {
            vec!["…".to_owned()]
        };
        tags.extend(standing.suggested_tags.iter().map(literal));
        Some(format!("{} [{}]", if is_in_source { "tags =" } else { "\"tags\":" }, tags.join(", ")))
    }

    pub fn print_json(&self) -> Outcome {
        let rival = |(skill, queries)| {
            let (agent, skill) = self.names(skill);
            Rival { agent, skill, queries }
        };
        let mut skills = Vec::new();
        for standing @ &Standing { queries, first, top, .. } in &self.standings {
            let (agent, skill) = self.names(standing.skill);
            let rivals = standing.rivals().into_iter().map(rival).collect();
            let suggested_tags = &standing.suggested_tags;
            skills.push(Row { agent, skill, queries, first, top, rivals, suggested_tags });
        }
        let (queries, first, top) =
            (self.sum(|it| it.queries), self.sum(|it| it.first), self.sum(|it| it.top));
        report::json(&Summary { queries, first, top, skills })
    }

    /// The worst skill comes first.
    pub fn print(&self) -> Outcome {
        let (mut tested, untested): (Vec<_>, Vec<_>) =
            self.standings.iter().partition(|it| it.queries > 0);
        tested.sort_by_key(|it| (it.top * 1000 / it.queries, it.first * 1000 / it.queries));
        terminal::line(&format!("{:>7}  {:>7}  skill", "first", format!("top {}", self.top)))?;
        let mut added_bytes = vec![0; self.corpus.agents.len()];
        for standing in &tested {
            self.print_row(standing, &mut added_bytes)?;
        }
        let lack = if self.file.is_some() { "no query" } else { "no example in prose" };
        for standing in &untested {
            let label = self.label(standing.skill);
            terminal::line(&format!(
                "{:>7}  {:>7}  {label} is not tested: it has {lack}",
                "-", "-"
            ))?;
        }
        terminal::line(&format!("{}.", self.totals(tested.len())))
    }

    /// `added_bytes` are those of the suggestions so far, for each agent.
    fn print_row(&self, standing: &Standing, added_bytes: &mut [usize]) -> Outcome {
        let share = |count| format!("{count}/{}", standing.queries);
        let (first, top) = (share(standing.first), share(standing.top));
        terminal::line(&format!("{first:>7}  {top:>7}  {}", self.label(standing.skill)))?;
        let detail = |text: &str| terminal::line(&format!("{:20}{text}", ""));
        let worst = standing.misses.iter().max_by_key(|miss| miss.rank.unwrap_or(usize::MAX));
        worst.iter().try_for_each(|miss| {
            detail(&format!("it does worst on {}", quoted(&miss.case.query.text)))
        })?;
        for (rival, taken) in standing.rivals().into_iter().take(MOST_RIVALS_SHOWN) {
            detail(&format!("{} takes {taken}", self.label(rival)))?;
        }
        let Some(line) = self.tags_line(standing) else { return Ok(()) };
        let skill = &self.corpus.skills[standing.skill];
        let agent = self.corpus.agent_of(skill);
        let with_comma = |tag: &String| json!(tag).to_string().len() + 1;
        let added = standing.suggested_tags.iter().map(with_comma).sum::<usize>()
            - usize::from(skill.tags.is_empty());
        added_bytes[skill.agent] += added;
        let (bytes, most) = (agent.bytes + added_bytes[skill.agent], agent.max_bytes);
        let room = if bytes > most { "over its limit of" } else { "of" };
        detail(&format!("try {line}"))?;
        detail(&format!("that adds {added} bytes, and the card then has {bytes} {room} {most}"))
    }

    fn totals(&self, tested: usize) -> String {
        let queries = self.sum(|it| it.queries);
        let skills = format!("{tested} of {} tested", counted(self.standings.len(), "skill"));
        if queries == 0 {
            return format!("{skills}: add examples, or give `--queries`");
        }
        let share = |count: usize| format!("{count} ({}%)", count * 100 / queries);
        let (first, top) = (share(self.sum(|it| it.first)), share(self.sum(|it| it.top)));
        let asked = match (&self.file, queries) {
            (None, _) => counted(queries, "example"),
            (Some(_), 1) => "1 query".into(),
            (Some(_), _) => format!("{queries} queries"),
        };
        format!("{skills}, with {asked}: first for {first}, and in the top {} for {top}", self.top)
    }
}
