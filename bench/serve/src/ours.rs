//! The agent on `Server`.

use std::pin::pin;
use std::time::{Duration, UNIX_EPOCH};

use a2a_card::Card;
use a2a_card::server::{Call, Caller, Reply, Server};
use futures::StreamExt as _;

use crate::work::{locate, pieces};

macro_rules! agent {
    ($module:ident { $($skills:tt)* }) => {
        /// Tracks parcels.
        #[a2a_card::manifest(
            name = "Parcels",
            interface(url = "https://parcels.example/rpc"),
            interface(url = "https://parcels.example/v0", protocol_version = "0.3"),
            capabilities(streaming),
            security_scheme(name = "key", api_key(location = "header", name = "X-Key")),
            security("key" = []),
            dispatch
        )]
        pub mod $module {
            use super::*;
            $($skills)*
        }
    };
}

agent!(awaited {
    /// Says where a parcel is.
    #[a2a_card::skill(tags = ["parcels"])]
    async fn track(number: &str, call: &Call) -> String {
        let mut pieces = pin!(pieces(number));
        while let Some(piece) = pieces.next().await {
            call.append(piece).await;
        }
        locate(number)
    }
});

agent!(blocking {
    /// Says where a parcel is.
    #[a2a_card::skill(tags = ["parcels"])]
    fn track(number: &str) -> String {
        locate(number)
    }
});

agent!(asking {
    /// Asks until it is cancelled.
    #[a2a_card::skill(tags = ["parcels"], input_modes = ["application/json"])]
    async fn track() -> Reply {
        Reply::ask("Which parcel?")
    }
});

agent!(ticking {
    /// Streams the time.
    #[a2a_card::skill(tags = ["parcels"])]
    async fn tick(call: &Call) {
        for _ in 0..500 {
            tokio::time::sleep(Duration::from_millis(20)).await;
            let now = UNIX_EPOCH.elapsed().unwrap_or_default();
            call.append(format!("{} ", now.as_secs_f64())).await;
        }
    }
});

/// A skill for each name, whose input has a field that all share and one of that name.
macro_rules! skills {
    ($($name:ident)*) => {
        agent!(twenty {$(
            /// Says where a parcel is.
            #[a2a_card::skill(tags = ["parcels"], input_modes = ["text/plain", "application/json"])]
            async fn $name(number: &str, $name: u32) -> String {
                locate(&format!("{number}-{}", $name))
            }
        )*});
    };
}

skills!(a b c d e f g h i j k l m n o p q r s t);

pub fn server(card: Card) -> Server {
    Server::new(card)
        .authenticate(async |credential| credential.secret().strip_prefix("key-").map(Caller::new))
}
