//! The item that a manifest is on.

use proc_macro2::{Ident, Span};

use crate::item::{Item, Kind, Owner};
use crate::self_type::SelfType;
use crate::source::Extent;

pub enum Target {
    /// An impl block, a struct or an enum.
    Type(Owner),
    Module(Ident),
}

impl Target {
    pub fn of(item: &Item) -> Option<Self> {
        match item.kind {
            Kind::Module if item.body.is_some() => item.name().map(Self::Module),
            _ => Owner::of(item).map(Self::Type),
        }
    }

    pub fn self_type(&self) -> SelfType<'_> {
        match self {
            Self::Type(owner) => owner.as_self(),
            Self::Module(_) => SelfType::Unknown,
        }
    }

    /// Its name, for the errors that belong to no key.
    pub fn extent(&self) -> Extent {
        match self {
            Self::Type(owner) => {
                let tokens: Vec<_> = owner.self_type.clone().into_iter().collect();
                Extent::of(&tokens, Span::call_site())
            }
            Self::Module(name) => name.span().into(),
        }
    }
}
