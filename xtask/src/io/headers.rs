//! The user's own headers, and the one origin that gets them. No error here repeats a value.

use a2a_card_core::url::Url;

use super::failure::{Failure, Outcome};
use super::paths::is_url;
use super::secrets;

const FORM_HELP: &str = "write it in quotes, as in `--header \"Authorization: Bearer $TOKEN\"`";

/// These frame the message, so only the HTTP client can know them.
const RESERVED: [&str; 3] = ["accept-encoding", "content-length", "transfer-encoding"];

#[derive(Default)]
pub struct Headers {
    origin: String,
    /// With names in lower case.
    pairs: Vec<(String, String)>,
}

impl Headers {
    /// From `Name: value` lines and the variables that hold more, for the URLs among `inputs`.
    pub fn new(lines: &[String], variables: &[String], inputs: &[&str]) -> Outcome<Self> {
        let mut pairs = Vec::new();
        for line in lines {
            pairs.push(pair(line, "`--header`", FORM_HELP)?);
        }
        for variable in variables {
            pairs.extend(from_environment(variable)?);
        }
        if pairs.is_empty() {
            return Ok(Self::default());
        }
        Ok(Self { origin: only_origin(inputs)?.to_owned(), pairs })
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Those that `url` may get.
    pub fn for_url(&self, url: &Url) -> &[(String, String)] {
        let is_typed = Url::parse(&self.origin).is_ok_and(|origin| origin.same_origin(url));
        if is_typed { &self.pairs } else { &[] }
    }
}

fn from_environment(variable: &str) -> Outcome<Vec<(String, String)>> {
    let help = "give the variable's name without `$`, and set it to `Name: value`";
    // Not named, as the "name" may be a secret that the shell has expanded.
    let text = std::env::var(variable).unwrap_or_default();
    if text.trim().is_empty() {
        return Err(Failure::unable("a variable that `--header-env` names holds no text", help));
    }
    let source = format!("the environment variable {variable}");
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| pair(line, &source, help)).collect()
}

fn pair(line: &str, source: &str, help: &str) -> Outcome<(String, String)> {
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    let split = line.split_once(':').map(|(name, value)| (name, value.trim()));
    let Some((name, value)) =
        split.filter(|(name, _)| !name.is_empty() && name.bytes().all(is_token))
    else {
        return Err(Failure::unable(format!("{source} does not hold `Name: value`"), help));
    };
    let name = name.to_ascii_lowercase();
    if ["", "bearer", "basic"].iter().any(|bare| value.eq_ignore_ascii_case(bare)) {
        let help = format!("check that the secret is set; {help}");
        return Err(Failure::unable(format!("{source} has a header without its value"), help));
    }
    if !value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') {
        let message = format!("{source} has a value that is not printable ASCII");
        return Err(Failure::unable(message, "look for a line break or a typographic quote in it"));
    }
    if RESERVED.contains(&name.as_str()) {
        return Err(Failure::unable(format!("the tool sets `{name}` itself"), "leave it out"));
    }
    secrets::hide(value);
    Ok((name, value.to_owned()))
}

/// Empty if no input is a URL.
fn only_origin<'a>(inputs: &[&'a str]) -> Outcome<&'a str> {
    let urls = inputs.iter().filter(|input| is_url(input));
    let mut urls = urls.filter_map(|input| Url::parse(input).ok());
    let Some(first) = urls.next() else { return Ok("") };
    if let Some(other) = urls.find(|url| !url.same_origin(&first)) {
        return Err(Failure::unable(
            format!("headers go to one origin, not to both {} and {}", first.origin, other.origin),
            "run the command once for each, or save one card to a file first",
        ));
    }
    // Some resolvers ask DNS for `localhost.` and the names under it.
    let host = first.host.to_ascii_lowercase();
    let is_local = first.is_loopback() && (host == "localhost" || !host.contains("localhost"));
    if first.scheme.eq_ignore_ascii_case("http") && !is_local {
        return Err(Failure::unable(
            format!(
                "headers are not sent to {}, as anyone on the way could read them",
                first.origin
            ),
            "use `https://`, or forward a port on loopback to the agent",
        ));
    }
    Ok(first.origin)
}
