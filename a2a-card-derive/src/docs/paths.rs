//! Tells the target of a rustdoc link from prose and from a web address.
//!
//! rustdoc links whatever resolves. A macro cannot resolve names, so it goes by their look.

const DISAMBIGUATORS: &str = "struct enum trait union mod module const constant static fn function \
    method tymethod field variant derive type tyalias typealias value macro prim primitive";

/// Plain words that resolve in any scope.
const BUILT_IN: &str =
    "bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 crate self super";

/// How much a text looks like the path of an item, least first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Look {
    NoPath,
    /// `TODO` or `x`
    Mark,
    /// `optional`
    Word,
    /// `Rental`, `check_window` or `u8`
    Name,
    /// It has backticks, `::`, `()`, `<T>` or the like.
    Code,
}

pub fn look(target: &str) -> Look {
    let shown = shown_path(target);
    let name = ["!()", "!{}", "![]", "()", "!"].iter().find_map(|end| shown.strip_suffix(end));
    let name = name.unwrap_or(&shown);
    let Some(path) = without_generics(name.strip_prefix('&').unwrap_or(name)) else {
        return Look::NoPath;
    };
    let is_capitalised = path.starts_with(char::is_uppercase);
    if !path.split("::").all(is_identifier) {
        Look::NoPath
    } else if is_capitalised && target.strip_suffix('!') == Some(&path) {
        Look::Mark // `Warning!`, as no macro has a capital
    } else if path.contains("::") || path != without_fragment(target.trim()) {
        Look::Code
    } else if path.contains('_') || is_listed(&path, BUILT_IN) {
        Look::Name
    } else if path.chars().count() == 1 || !path.contains(char::is_lowercase) {
        Look::Mark
    } else if is_capitalised {
        Look::Name
    } else {
        Look::Word
    }
}

/// What rustdoc shows for a link that is only a path: `struct@Foo#examples` gives `Foo`.
pub fn shown_path(target: &str) -> String {
    let target = target.replace('`', "");
    let path = without_fragment(target.trim());
    match path.split_once('@') {
        Some((kind, path)) if is_listed(kind, DISAMBIGUATORS) => path.to_owned(),
        _ => path.to_owned(),
    }
}

/// Whether `destination` leads into the crate's own documentation, which no caller can open.
pub fn is_internal(destination: &str) -> bool {
    let address = without_fragment(destination);
    let page = address.rsplit('/').next().and_then(|page| page.strip_suffix(".html"));
    let is_page = page.is_some_and(|page| {
        page == "index"
            || page.split_once('.').is_some_and(|(kind, _)| is_listed(kind, DISAMBIGUATORS))
    });
    let start = address.split_once('/').map_or(".", |(start, _)| start);
    let is_relative = matches!(start, "." | "..") || is_identifier(start);
    destination.starts_with('#') || (is_page && is_relative) || look(destination) != Look::NoPath
}

fn without_fragment(target: &str) -> &str {
    // The `#` of `r#type` starts no fragment.
    let is_raw = |at: usize| {
        &target[..at] == "r" || target[..at].ends_with("::r") || target[..at].ends_with("@r")
    };
    let start = target.match_indices('#').map(|(at, _)| at).find(|&at| !is_raw(at));
    &target[..start.unwrap_or(target.len())]
}

/// `Vec::<T>::new` gives `Vec::new`. `None` if the angle brackets do not pair.
fn without_generics(path: &str) -> Option<String> {
    let mut bare = String::new();
    let mut depth = 0_usize;
    for letter in path.replace("::<", "<").chars() {
        match letter {
            '<' => depth += 1,
            '>' => depth = depth.checked_sub(1)?,
            _ if depth == 0 => bare.push(letter),
            _ => {}
        }
    }
    (depth == 0).then_some(bare)
}

fn is_identifier(word: &str) -> bool {
    let word = word.strip_prefix("r#").unwrap_or(word);
    word.contains(char::is_alphabetic)
        && !word.starts_with(char::is_numeric)
        && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
