//! Finds a trait impl that is certain to refuse a skill's const.

use proc_macro2::Ident;

use super::file::SourceFile;
use super::tokens::{Nest, lex, nests_at};

/// The type of the `impl Trait for Type` around the attribute, if `Trait` is declared beside it
/// with no const and with no macro or attribute that could give it one.
pub fn refusing_impl(handler: &Ident) -> Option<String> {
    let SourceFile { text, offset } = SourceFile::of_attribute()?;
    // Such a trait declares the method too. This spares most skills the lexing of their file.
    text.matches(&format!("fn {handler}(")).nth(1)?;
    let tokens = lex(&text);
    let nests = nests_at(&tokens, offset)?;
    let [outer @ .., block, _attribute] = nests.as_slice() else { return None };
    let ["impl", name, "for", owner] = block.header()[..] else { return None };
    let is_plain = |nest: &Nest| !nest.header().iter().any(|word| matches!(*word, "#" | "!"));
    let declaration = (0..block.siblings.len())
        .map(|index| Nest { index, ..*block })
        .find(|nest| nest.token().text == "{" && nest.header().ends_with(&["trait", name]))?;
    let mut members = declaration.token().inside.iter();
    let may_have_const = members.any(|token| matches!(token.text, "const" | "#" | "!"));
    (outer.iter().all(is_plain) && is_plain(&declaration) && !may_have_const).then(|| owner.into())
}
