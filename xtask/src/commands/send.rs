//! `card send`

use std::path::{Path, PathBuf};

use a2a_card_core::notes::Notes;
use a2a_card_core::url::Url;
use base64::Engine as _;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD};
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};

use super::flags::HeaderFlags;
use crate::cards::convert::lift;
use crate::io::bytes::{MAX_BYTES, read_file};
use crate::io::failure::{Failure, Outcome};
use crate::io::files::received;
use crate::io::http::{self, Client};
use crate::io::{invocation, remote, terminal};
use crate::live::claims::Claims;
use crate::live::exchange::{self, Letter};
use crate::live::message::Attachment;
use crate::live::task::{Part, State, Task, words};

/// Send one message to an agent, and print its answer
#[derive(Args)]
#[command(
    after_help = "Exit status: 0 an answer or a question, 1 the agent refused the message or \
                        its task did not complete, 2 the command could not run."
)]
pub struct Send {
    /// The agent's base URL, or its card's
    url: String,
    /// What to say. Put `--` before a text that starts with `-`
    #[arg(required_unless_present_any = ["file", "task"], allow_negative_numbers = true)]
    text: Option<String>,
    /// The skill to ask for
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    skill: Option<String>,
    /// Answer the question of this task. Without a text or a file, only follow the task
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    task: Option<String>,
    /// Attach this file; repeatable
    #[arg(long, value_name = "PATH")]
    file: Vec<PathBuf>,
    /// Save the answer's files in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also call this origin, such as https://rpc.example.com; repeatable
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    #[command(flatten)]
    headers: HeaderFlags,
    /// Print the answer's text, or the whole task
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    Json,
}

impl Send {
    pub fn run(self) -> Outcome {
        let headers = self.headers.for_inputs(&[&self.url])?;
        let origins = http::origins(&self.url, &self.allow_origin)?;
        let may_visit = |url: &Url| origins.iter().any(|origin| origin.same_origin(url));
        let client = Client { headers: Some(&headers), may_visit: &may_visit };
        let files = self.file.iter().map(|path| attachment(path)).collect::<Outcome<_>>()?;
        // Before the message, which cannot be taken back.
        if let Some(folder) = &self.out {
            if folder == Path::new("-") {
                let problem = "the files of an answer cannot go to standard output";
                return Err(Failure::unable(problem, "give `--out` a folder"));
            }
            std::fs::create_dir_all(folder)
                .map_err(|error| Failure::file("make", folder, &error))?;
        }
        let mut card = remote::card(&self.url, client)?.0.card()?.clone();
        lift(&mut card, &mut Notes::default());

        let (text, skill_id, task_id) =
            (self.text.as_deref(), self.skill.as_deref(), self.task.as_deref());
        let mut shown = None;
        let show_progress = |task: Task| {
            let said = words(&task.said());
            if shown.is_none() {
                terminal::status("Task", task.id().unwrap_or_default());
            }
            if !said.is_empty() && shown.as_ref() != Some(&said) {
                terminal::status("Working", said.trim_end());
            }
            shown = Some(said);
        };
        // A history repeats the files, and in base64 they may not fit in a reply.
        let wants_history = self.format == Format::Json && self.file.is_empty();
        let letter = Letter { text, files, skill_id, task_id, wants_history };
        let result = exchange::run(&Claims::of(&card), client, letter, show_progress)?;
        let Some(task) = Task::of(&result) else { return Ok(()) };
        if let Some(id) = task.id().filter(|_| shown.is_none()) {
            terminal::status("Task", id);
        }
        self.show(task)
    }

    fn show(&self, task: Task) -> Outcome {
        if self.format == Format::Json {
            terminal::json(&(task.0.to_indented().trim_end().to_owned() + "\n"))?;
        }
        let outputs = match task.state() {
            State::Stopped(state) => {
                terminal::prose_aside(&words(&task.said()));
                return Err(Failure::card(
                    format!("the task ended as {state}"),
                    "see the agent's words above, or its log",
                ));
            }
            State::Completed => task.answers(),
            _ => {
                task.artifacts().iter().for_each(|parts| show_draft(parts));
                vec![task.said()]
            }
        };
        if self.format == Format::Human {
            outputs.iter().try_for_each(|parts| terminal::prose(&words(parts)))?;
        }
        outputs.iter().flatten().try_for_each(|part| self.save(part))?;
        if task.state() == State::AuthRequired {
            terminal::status("Waiting", "for credentials; give a header with `--header-env`");
        }
        if let Some(id) = task.id().filter(|_| task.state() != State::Completed) {
            terminal::status("Answer with", &self.answering(id));
        }
        Ok(())
    }

    fn save(&self, part: &Part) -> Outcome {
        match (part, &self.out) {
            (Part::File { name, base64 }, Some(folder)) => {
                // ProtoJSON has both alphabets, padded or not.
                let digits = base64.trim_end_matches('=');
                let bytes = BASE64_STANDARD_NO_PAD
                    .decode(digits)
                    .or_else(|_| BASE64_URL_SAFE_NO_PAD.decode(digits));
                let bytes = bytes.map_err(|error| {
                    Failure::card(
                        format!("a file of the answer is not base64: {error}"),
                        "see it with `--format json`",
                    )
                })?;
                let saved = received::save(folder, *name, &bytes);
                let path = saved.map_err(|error| Failure::file("write in", folder, &error))?;
                terminal::status("Saved", &path.display().to_string());
            }
            (Part::File { name, .. }, None) if self.format == Format::Human => {
                terminal::status(
                    "Not saved",
                    &format!("{}; give `--out DIR` to keep files", name.unwrap_or("a file")),
                );
            }
            (Part::Link(url), _) => terminal::status("Not fetched", url),
            _ => {}
        }
        Ok(())
    }

    /// The command that answers a task's question.
    fn answering(&self, task_id: &str) -> String {
        let flag = |name: &str, value: &str| [format!("--{name}={value}")];
        let words = [self.url.clone()].into_iter().chain(flag("task", task_id));
        let words = words.chain(self.skill.iter().flat_map(|id| flag("skill", id)));
        let words =
            words.chain(self.out.iter().flat_map(|dir| flag("out", &dir.to_string_lossy())));
        let words = words.chain(self.allow_origin.iter().flat_map(|it| flag("allow-origin", it)));
        invocation::subcommand(
            "send",
            words.chain(self.headers.without_values()).chain(["ANSWER".into()]),
        )
    }
}

/// What a question may be about. Saved, its files would take the names of the final ones.
fn show_draft(parts: &[Part]) {
    terminal::prose_aside(&words(parts));
    for part in parts {
        match part {
            Part::File { name, .. } => {
                let name = name.unwrap_or("a file");
                terminal::status("Not saved", &format!("{name}, as the task has not ended"));
            }
            Part::Link(url) => terminal::status("Not fetched", url),
            _ => {}
        }
    }
}

fn attachment(path: &Path) -> Outcome<Attachment> {
    let bytes = read_file(path)?;
    if bytes.len() > MAX_BYTES {
        return Err(Failure::unable(
            format!("{} is over 16 MiB", path.display()),
            "send a smaller file",
        ));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Attachment {
        name,
        media_type: mime_guess::from_path(path).first_or_octet_stream().to_string(),
        bytes,
    })
}
