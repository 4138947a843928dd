//! The trait is from another crate.
use std::str::FromStr;

struct Code<T>(T);

impl<T> FromStr for Code<T>
where
    T: Default,
{
    type Err = ();

    /// Parses.
    #[a2a_card::skill(tags = ["codes"])] //~ E0438
    fn from_str(_: &str) -> Result<Self, ()> {
        Ok(Self(T::default()))
    }
}

fn main() {}
