//! What `search` and `findable` share: the cards to search, and how to rank their skills.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use a2a_card_core::rules::finding::quoted;
use clap::Args;

use super::flags::HeaderFlags;
use crate::cards::search::{Agent, Corpus, Engine, Field, Query};
use crate::io::document::Document;
use crate::io::embeddings::Endpoint;
use crate::io::failure::{Failure, Outcome};
use crate::io::headers::Headers;
use crate::io::paths::{is_standard_stream, is_url, real};
use crate::io::{folder, terminal};
use crate::project::agent::distinct;
use crate::project::scope::{Builds, Scope};
use crate::project::workspace::metadata;

#[derive(Args)]
pub struct Searching {
    /// Cards of any version: files, folders, `-` or URLs. Without any, the workspace's are built
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// Further cards to search, such as other teams', which `findable` does not judge; repeatable
    #[arg(long, value_name = "INPUT")]
    among: Vec<String>,
    /// Search only these, as a registry that indexes fewer. `name` and `description` include the agent's
    #[arg(long, value_delimiter = ',', default_values = ["id", "name", "description", "tags", "examples"])]
    fields: Vec<Field>,
    /// Also rank by meaning, with this OpenAI-compatible endpoint, such as http://localhost:11434/v1
    #[arg(long, value_name = "URL", requires = "model")]
    embeddings: Option<String>,
    /// The endpoint's model for embeddings
    #[arg(long, value_name = "NAME", requires = "embeddings")]
    model: Option<String>,
    #[command(flatten)]
    headers: HeaderFlags,
    #[command(flatten)]
    scope: Scope,
}

impl Searching {
    /// `max_bytes` is the limit of a card that has none of its own.
    pub fn corpus(&mut self, max_bytes: usize) -> Outcome<Corpus> {
        let cargo = &self.scope.build.cargo;
        terminal::configure(cargo.quiet, cargo.color);
        // With an endpoint, the headers hold its key, which no card's server may get.
        let headers = match self.embeddings {
            Some(_) => Headers::default(),
            None => self.headers.for_inputs(&[&self.inputs[..], &self.among].concat())?,
        };
        self.inputs.iter().try_for_each(|input| check_input(input))?;
        let mut corpus = Corpus::default();
        if self.inputs.is_empty() {
            self.scope.selection.default_to_workspace();
            self.scope.build(false, |builds| add_built(&mut corpus, builds))?;
        }
        let judged = folder::expanded(&self.inputs, false)?;
        let mut among = folder::expanded(&self.among, false)?;
        let judged_files = Vec::from_iter(judged.iter().map(|input| real(Path::new(input))));
        among.retain(|input| !judged_files.contains(&real(Path::new(input))));
        for (inputs, is_judged) in [(judged, true), (among, false)] {
            for input in inputs {
                let agent = Agent { is_judged, max_bytes, ..Agent::default() };
                add_document(&mut corpus, Document::load(&input, &headers)?, agent)?;
            }
        }
        if corpus.judged().next().is_none() {
            let help = "`card validate` says what is wrong with a card";
            return Err(Failure::card("no INPUT has a skill that can be read", help));
        }
        warn_of_older_selves(&corpus);
        Ok(corpus)
    }

    /// `queries` are all that it will be asked.
    pub fn engine<'a, 'q>(
        &'a self,
        corpus: &'a Corpus,
        queries: impl IntoIterator<Item = &'q Query>,
    ) -> Outcome<Engine<'a>> {
        let mut engine = Engine::new(corpus, &self.fields);
        if let (Some(url), Some(model)) = (&self.embeddings, &self.model) {
            let headers = self.headers.for_inputs(&[url])?;
            let endpoint = Endpoint::new(url, model, &headers)?;
            engine.add_meaning(queries, |texts| endpoint.vectors(texts, &self.target_folder()))?;
        }
        Ok(engine)
    }

    /// Cargo's, or the one that it would use outside a workspace.
    fn target_folder(&self) -> PathBuf {
        match metadata(self.scope.selection.manifest_path.as_deref(), &self.scope.build.cargo) {
            Ok(workspace) => workspace.target_directory.into(),
            Err(_) => {
                std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()).into()
            }
        }
    }
}

/// For the two slips that put something else where a card belongs.
fn check_input(input: &str) -> Outcome {
    let path = Path::new(input);
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) {
        return Err(Failure::unable(
            format!("{input} is no card"),
            "give it to `findable --queries`",
        ));
    }
    if !(is_url(input) || is_standard_stream(path) || path.exists()) {
        let help = "check the path; if it is a word to search for, put all the words in quotes";
        return Err(Failure::unable(format!("there is no file or folder {input}"), help));
    }
    Ok(())
}

fn warn_of_older_selves(corpus: &Corpus) {
    let (judged, among): (Vec<_>, Vec<_>) = corpus.agents.iter().partition(|it| it.is_judged);
    let names = HashSet::<_>::from_iter(judged.iter().map(|agent| &agent.name));
    for agent in among.iter().filter(|agent| names.contains(&agent.name)) {
        terminal::warning(&format!(
            "`--among` has a card named {} too; if that is the same agent, it takes its own queries",
            quoted(&agent.name)
        ));
    }
}

fn add_built(corpus: &mut Corpus, builds: &Builds) -> Outcome {
    for built in builds.each.iter().flat_map(|built| distinct(&built.agents)) {
        let record = &built.record;
        let agent = Agent {
            is_judged: true,
            is_in_source: true,
            max_bytes: record.max_bytes,
            ..Agent::default()
        };
        let skills = corpus.add(built.card(false)?, agent).map_err(|why| too_large(built, why))?;
        for (skill, member) in skills.iter_mut().zip(record.members_of(false)) {
            skill.place.clone_from(&member.place);
            skill.allow = [&record.allow[..], &member.allow].concat();
        }
    }
    Ok(())
}

fn add_document(corpus: &mut Corpus, mut document: Document, agent: Agent) -> Outcome {
    document.card()?;
    let (name, text) = (document.name.clone(), std::mem::take(&mut document.text));
    let skills = corpus.add(document.into_card()?, agent).map_err(|why| too_large(&name, why))?;
    if skills.is_empty() {
        terminal::warning(&format!("{name} has no skill that can be read, so it takes no query"));
    }
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    for skill in skills {
        let line = 1 + line_ends.partition_point(|&end| end < skill.span.start as usize);
        skill.place = format!("{name}:{line}");
    }
    Ok(())
}

fn too_large(card: impl std::fmt::Display, why: &str) -> Failure {
    Failure::card(format!("{card} {why}"), "shorten it: no registry would take it")
}
