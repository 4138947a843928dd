//! Follows `docs/tutorial.md` as a reader does: every code block, in order.

use std::fs;
use std::iter::{Skip, StepBy};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::str::Split;
use std::time::Duration;

use crate::adoption::{INSTALL, as_newcomer, git_remote};
use crate::support::{Run, Scratch, edited, repository};

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

struct Reader {
    blocks: StepBy<Skip<Split<'static, &'static str>>>,
    scratch: Scratch,
    folder: PathBuf,
    git_url: String,
    address: String,
}

struct Agent(Child);

impl Reader {
    /// The next block, with this test's addresses.
    #[track_caller]
    fn block(&mut self, language: &str) -> String {
        let (fence, code) = self.blocks.next().unwrap().split_once('\n').unwrap();
        assert!(fence.starts_with(language), "expected {language}, but the page has:\n{code}");
        code.replace("--git URL", &format!("--git {}", self.git_url))
            .replace("127.0.0.1:8080", &self.address)
            .replace("cargo install", &format!("cargo {INSTALL}"))
            // Without a version, cargo would ask for a later one than the lock file has.
            .replace("cargo add tokio", "cargo add tokio@1")
    }

    fn shell(&self, line: &str) -> Command {
        // Before each command, as cargo drops the versions of what the package does not use yet.
        fs::copy(repository().join("Cargo.lock"), self.folder.join("Cargo.lock")).unwrap();
        let mut shell = as_newcomer(&self.scratch, "sh", "-c");
        shell.arg(line).current_dir(&self.folder).env_remove("DATABASE_URL");
        shell
    }

    /// Runs the next block, and gives the result of its last line. The others must succeed.
    #[track_caller]
    fn run(&mut self) -> Run {
        let mut last = None;
        for line in self.block("sh").lines() {
            last.take().map(|run: Run| run.exits(0));
            if let Some(folder) = line.strip_prefix("cd ") {
                self.folder.push(folder);
            } else {
                last = Some(Run::of(&mut self.shell(line), ""));
            }
        }
        last.unwrap()
    }

    fn write_main(&self, source: &str) {
        fs::write(self.folder.join("src/main.rs"), source).unwrap();
    }

    fn start(&self, line: &str) -> Agent {
        let mut agent = Agent(self.shell(&format!("exec env {line}")).spawn().unwrap());
        while TcpStream::connect(&self.address).is_err() {
            assert_eq!(agent.0.try_wait().unwrap(), None, "`{line}` ended");
            std::thread::sleep(Duration::from_millis(50));
        }
        agent
    }

    fn press_ctrl_c(&self, mut agent: Agent) {
        Run::of(&mut self.shell(&format!("kill -INT {}", agent.0.id())), "").exits(0);
        assert!(agent.0.wait().unwrap().success());
    }

    /// Runs the command that `asked` printed.
    fn answer_yes(&self, asked: &Run) -> String {
        let (_, command) = asked.err.split_once("Answer with ").unwrap();
        Run::of(&mut self.shell(&edited(command, "ANSWER", "yes")), "").exits(0).out
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

#[test]
#[ignore = "builds the tool and a server again; .ci/run runs it"]
fn every_step_does_what_the_page_says() {
    let (_remote, git_url) = git_remote();
    let scratch = Scratch::with_own_target();
    // Below the ports that the system gives out, so that no other test gets it while it is free.
    let first = 10_000 + (std::process::id() % 9_000) as u16;
    let listener = (first..20_000).find_map(|port| TcpListener::bind(("127.0.0.1", port)).ok());
    let address = listener.unwrap().local_addr().unwrap().to_string();
    let blocks = TUTORIAL.split("```").skip(1).step_by(2);
    let mut reader = Reader { blocks, folder: scratch.path(""), scratch, git_url, address };

    // 1. Write a card
    reader.run().exits(0);
    let card_only = reader.block("rust");
    reader.write_main(&card_only);
    reader.run().exits(0).says("Wrote agent-card.json").never_says("warning");
    reader.write_main(&edited(&card_only, r#""rooms", "prices""#, ""));
    reader.run().exits(101).says("[missing-tags]");

    // 2. Run the agent
    reader.run().exits(0);
    let served = reader.block("rust");
    reader.write_main(&served);
    let in_memory = reader.block("sh");
    let agent = reader.start(&in_memory);

    // 3. Talk to it
    assert_eq!(reader.run().exits(0).out, "240\n");
    let asked = reader.run().exits(0).says("That is 160 euros. Book it?");
    assert_eq!(reader.answer_yes(&asked), "Booked for 2 nights.\n");
    reader.run().exits(1).says("rejected").says(r#"{"skill":"book","input":2}"#);

    // 4. Test it
    reader.run().exits(0).says("1 passed").never_says("warning");

    // 5. Keep tasks in a database
    reader.press_ctrl_c(agent);
    let with_database = reader.block("sh");
    let agent = reader.start(&with_database);
    let asked = reader.run().exits(0);
    reader.press_ctrl_c(agent);
    let agent = reader.start(&with_database);
    assert_eq!(reader.answer_yes(&asked), "Booked for 5 nights.\n");
    reader.press_ctrl_c(agent);

    // 6. Check the card in CI
    reader.run().exits(1).says("`book`");
    reader.run().exits(0).never_says("warning");

    assert_eq!(reader.blocks.next(), None, "the page has a step that this test does not take");
}
