//! Where a collected skill's const goes.

use crate::item::Owner;

#[derive(Clone, Copy)]
pub enum Home<'a> {
    /// Beside its function.
    Module,
    /// On the type, by which the card names it.
    Type(&'a Owner),
    /// On the type. The card cannot name it without the type's arguments, so it holds a copy.
    GenericType(&'a Owner),
    /// The type may be another crate's, so only the card holds the skill.
    CardOnly(&'a Owner),
}

impl<'a> Home<'a> {
    /// For a type that is known to take associated consts.
    pub fn on(owner: &'a Owner) -> Self {
        if owner.is_generic { Self::GenericType(owner) } else { Self::Type(owner) }
    }

    /// For an impl block. Only an inherent one proves that its type is this crate's.
    pub fn of_impl(owner: &'a Owner) -> Self {
        if owner.is_trait_impl { Self::CardOnly(owner) } else { Self::on(owner) }
    }

    pub fn owner(self) -> Option<&'a Owner> {
        match self {
            Self::Module => None,
            Self::Type(owner) | Self::GenericType(owner) | Self::CardOnly(owner) => Some(owner),
        }
    }
}
