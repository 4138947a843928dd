//! Writes the closure. Types decide the rest, in `a2a_card::server::dispatch`.

use a2a_card_core::rules::catalog::HANDLER_SIGNATURE;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::parameter::{Input, Parameter};
use super::signature::Signature;
use crate::errors::Mistake;
use crate::item::{Item, Owner};
use crate::source::{Extent, is_word, located, refilled};

/// Where a handler is, seen from its skill's const.
#[derive(Clone, Copy)]
pub enum Callee<'a> {
    Function,
    /// In an impl block that the attribute cannot see.
    Method,
    Of(&'a Owner),
}

/// A reference to a `Handler`, or the mistakes that stand in its way.
pub fn glue(
    handler: &Item,
    name: &Ident,
    callee: Callee,
    root: &TokenStream,
) -> Result<TokenStream, Vec<Mistake>> {
    let Signature { parameters, is_awaited, output } = Signature::read(handler)?;
    let (self_type, path) = match callee {
        Callee::Function => (quote!(Self), quote!(#name)),
        Callee::Method => (quote!(Self), quote!(Self::#name)),
        Callee::Of(owner) if owner.is_generic => return Err(vec![in_generic_impl(name)]),
        Callee::Of(Owner { self_type, qualified, .. }) => {
            (self_type.clone(), quote!(#qualified::#name))
        }
    };
    let hidden = |name| Ident::new(name, Span::mixed_site());
    let (invocation, list) = (hidden("invocation"), hidden("parameters"));
    let (mut declarations, mut takes, mut arguments) =
        (TokenStream::new(), TokenStream::new(), Vec::new());
    for (index, parameter) in parameters.iter().enumerate() {
        let local = format_ident!("argument_{index}", span = Span::mixed_site());
        match parameter {
            Parameter::Receiver { is_owned_arc, span } => {
                let getter = if is_awaited { quote!(state_of_future) } else { quote!(state) };
                let self_type = located(self_type.clone(), *span);
                declarations.extend(quote!(let #local = #invocation.#getter::<#self_type>()?;));
                let owned = is_owned_arc.then(|| quote!(.clone()));
                arguments.push(quote!(#local #owned));
            }
            Parameter::Input(Input { name, owned, is_borrowed, .. }) => {
                let (name, owned) = (name.as_deref().unwrap_or("_"), spelt(owned, &self_type));
                declarations.extend(quote!(let #local = #list.declare::<#owned>(#name);));
                if cfg!(feature = "schemas") {
                    declarations.extend(quote!(#list.use_schema(#local.schema());));
                }
                takes.extend(quote!(let #local = #list.take(#local)?;));
                let borrow = is_borrowed.then(|| quote!(&));
                arguments.push(quote!(#borrow #local));
            }
        }
    }
    let list = (!takes.is_empty()).then(|| quote!(let mut #list = #invocation.parameters();));

    let private = quote!(#root::server::dispatch);
    let awaited = is_awaited.then(|| quote!(.await));
    let returned = quote!(#private::Returned(#path(#(#arguments),*) #awaited));
    let reply = reply(&returned, output, &private);
    let (kind, run) = if is_awaited {
        let future = quote_spanned!(name.span()=> async move { #reply });
        let call = quote_spanned!(name.span()=> (#private::threaded)(#future));
        (quote!(Async), call)
    } else {
        let skipped = quote!(::core::option::Option::None);
        let ran = quote!(::core::option::Option::Some(#reply));
        let result = quote!(if #invocation.is_trial() { #skipped } else { #ran });
        (quote!(Blocking), quote!(::core::result::Result::Ok(#result)))
    };
    let no_schema = cfg!(feature = "schemas").then(|| quote!(use #private::NoSchema as _;));
    Ok(quote!(&#private::Handler::#kind(|#invocation| {
        use #private::{FailureReply as _, Plain as _};
        #no_schema #list #declarations #takes #run
    })))
}

/// Placed so that a type that cannot answer, or cannot be an error, is underlined.
fn reply(
    returned: &TokenStream,
    Extent(first, last): Extent,
    private: &TokenStream,
) -> TokenStream {
    let value = Ident::new("returned", Span::mixed_site().located_at(first));
    let end = Span::mixed_site().located_at(last);
    let (reply, failure_reply) =
        (quote_spanned!(end=> .reply()), quote_spanned!(end=> .failure_reply()));
    let failed = quote_spanned!(value.span()=> (#private::failed)(#value));
    quote!({
        let #value = #returned;
        #value #reply.unwrap_or_else(|#value| #failed #failure_reply)
    })
}

/// A trait impl's skills have no const on the type, so `Self` means nothing beside them.
fn spelt(of_type: &TokenStream, self_type: &TokenStream) -> TokenStream {
    let spelt = of_type.clone().into_iter().map(|token| match &token {
        TokenTree::Group(group) => {
            refilled(group, spelt(&group.stream(), self_type)).into_token_stream()
        }
        _ if is_word(&token, "Self") => located(self_type.clone(), token.span()),
        _ => token.into(),
    });
    spelt.collect()
}

fn in_generic_impl(name: &Ident) -> Mistake {
    Mistake::new(
        name.span(),
        &HANDLER_SIGNATURE,
        "the server cannot choose the types of this handler's generic impl block",
        "write the block for one type, as in `impl Agent<Postgres>`, or hold a `Box<dyn Trait>`",
    )
}
