//! The handler is written for axum.
use a2a_card::skill;

struct State<T>(T);
struct Json<T>(T);

/// Rents a locker.
#[skill(tags = ["lockers"], dispatch)]
async fn rent(State(_free): State<u8>, Json(_days): Json<u8>) {} //~ handler-signature

fn main() {}
