//! The command line.

use std::process::ExitCode;

use a2a_card_core::rules::catalog::RULES;
use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};

use crate::failure::Failure;
use crate::{
    convert, diff, emit, explain, import, init, keygen, probe, signature, snapshot, terminal,
    validate,
};

/// The name that cargo passes to the installed binary.
const INSTALLED_NAME: &str = "a2a-card";

/// Writes each agent's agent-card.json, or works on any card with a subcommand.
#[derive(Args)]
#[command(
    args_conflicts_with_subcommands = true,
    version,
    after_help = "An INPUT is a file, `-` for standard input, or a URL.\n\
                  Exit status: 0 fine, 1 the card is at fault, 2 the command could not run."
)]
pub struct CardCommand {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    emit: Box<emit::Emit>,
}

#[derive(Subcommand)]
enum Command {
    Validate(validate::Validate),
    Diff(diff::Diff),
    Snapshot(snapshot::TakeSnapshot),
    Convert(convert::Convert),
    Import(import::Import),
    Extract(emit::Extract),
    Keygen(keygen::Keygen),
    Sign(signature::Sign),
    Verify(signature::Verify),
    Probe(probe::Probe),
    Explain(explain::Explain),
    Init(init::Init),
}

impl CardCommand {
    /// Runs the command. The status is 0 if all is well, 1 if a card is at fault,
    /// and 2 if the command could not run.
    pub fn run(self) -> ExitCode {
        let outcome = match self.command {
            None => self.emit.run(),
            Some(Command::Validate(command)) => command.run(),
            Some(Command::Diff(command)) => command.run(),
            Some(Command::Snapshot(command)) => command.run(),
            Some(Command::Convert(command)) => command.run(),
            Some(Command::Import(command)) => command.run(),
            Some(Command::Extract(command)) => command.run(),
            Some(Command::Keygen(command)) => command.run(),
            Some(Command::Sign(command)) => command.run(),
            Some(Command::Verify(command)) => command.run(),
            Some(Command::Probe(command)) => command.run(),
            Some(Command::Explain(command)) => command.run(),
            Some(Command::Init(command)) => command.run(),
        };
        match outcome {
            Ok(()) => ExitCode::SUCCESS,
            Err(Failure { status, explanation }) => {
                if let Some((message, help)) = explanation {
                    terminal::error(&message, &help);
                }
                ExitCode::from(status)
            }
        }
    }
}

#[derive(Parser)]
#[command(bin_name = "cargo xtask", version)]
enum Xtask {
    Card(CardCommand),
}

#[derive(Parser)]
#[command(bin_name = "cargo", name = "cargo")]
enum Installed {
    #[command(name = INSTALLED_NAME)]
    Card(CardCommand),
}

/// Runs the process's arguments as `cargo xtask card …`.
pub fn main() -> ExitCode {
    if is_installed() {
        let Installed::Card(command) = Installed::parse();
        command.run()
    } else {
        let Xtask::Card(command) = Xtask::parse();
        command.run()
    }
}

fn is_installed() -> bool {
    std::env::args_os().nth(1).is_some_and(|first| first == INSTALLED_NAME)
}

/// The command as the user typed it, less one flag, ready to paste into a shell.
pub(crate) fn command_line_without(flag: &str) -> String {
    let mut line = String::from(if is_installed() { "cargo" } else { "cargo xtask" });
    for argument in std::env::args_os().skip(1).filter(|argument| argument != flag) {
        let argument = argument.to_string_lossy();
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_./:=,@+".contains(letter);
        if argument.chars().all(is_plain) && !argument.is_empty() {
            line += &format!(" {argument}");
        } else {
            line += &format!(" '{}'", argument.replace('\'', r"'\''"));
        }
    }
    line
}

pub(crate) fn rule_ids() -> PossibleValuesParser {
    PossibleValuesParser::new(RULES.iter().map(|rule| rule.id))
}

#[derive(Args)]
pub(crate) struct Allowed {
    /// Turn a rule off; repeatable. `card explain` lists the rules
    #[arg(long, value_name = "RULE", value_parser = rule_ids(), hide_possible_values = true)]
    pub allow: Vec<String>,
}
