//! How the user started the tool.

/// The name that cargo passes to the installed binary.
pub const INSTALLED_NAME: &str = "a2a-card";

pub fn is_installed() -> bool {
    std::env::args_os().nth(1).is_some_and(|first| first == INSTALLED_NAME)
}

/// The command as the user typed it, less one flag, ready to paste into a shell.
pub fn command_line_without(flag: &str) -> String {
    let arguments = std::env::args_os().skip(1).filter(|argument| argument != flag);
    command_line(arguments.map(|argument| argument.to_string_lossy().into_owned()))
}

/// Another command of the tool, started as this one was.
#[cfg(feature = "full")]
pub fn subcommand(name: &str, arguments: impl Iterator<Item = String>) -> String {
    let tool = if is_installed() { INSTALLED_NAME } else { "card" };
    command_line([tool.into(), name.into()].into_iter().chain(arguments))
}

fn command_line(arguments: impl Iterator<Item = String>) -> String {
    let mut line = String::from(if is_installed() { "cargo" } else { "cargo xtask" });
    for argument in arguments {
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_./:=,@+".contains(letter);
        if argument.chars().all(is_plain) && !argument.is_empty() {
            line += &format!(" {argument}");
        } else {
            line += &format!(" '{}'", argument.replace('\'', r"'\''"));
        }
    }
    line
}
