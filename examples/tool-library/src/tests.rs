use a2a_card::client::{Client, ErrorKind};
use a2a_card::server::{Caller, Credential};
use serde_json::{Value, json};

/// In these tests, a token is its holder's name.
async fn identify(credential: Credential) -> Option<Caller> {
    let scope = if credential.secret() == "keeper" { "tools:stock" } else { "tools:borrow" };
    Some(Caller::new(credential.secret()).scopes([scope]))
}

async fn library() -> Client {
    Client::to(crate::server().authenticate(identify).build().unwrap()).await.unwrap()
}

#[tokio::test]
async fn a_tool_is_off_the_shelf_until_its_borrower_gives_it_back() {
    let library = library().await;
    let [ann, bob] = ["ann", "bob"].map(|token| library.credential("member", token));

    let loan: Value = ann.call("borrow", &json!({"tool": "drill"})).await.unwrap().json().unwrap();
    assert_eq!(loan, json!({"tool": "drill", "member": "ann", "days": 7}));
    assert_eq!(library.call("shelf", "").await.unwrap().text(), "ladder");

    assert_eq!(bob.call("give-back", "drill").await.unwrap_err().kind(), ErrorKind::Failed);
    ann.call("give-back", "drill").await.unwrap();
    assert_eq!(library.call("shelf", "").await.unwrap().text(), "drill, ladder");
}

#[tokio::test]
async fn a_stranger_may_not_borrow() {
    let error = library().await.call("borrow", &json!({"tool": "drill"})).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unauthenticated);
}

#[tokio::test]
async fn only_the_keeper_may_add_a_tool() {
    let library = library().await;
    let error = library.credential("member", "ann").call("stock", "saw").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Forbidden);

    library.credential("member", "keeper").call("stock", "saw").await.unwrap();
    assert_eq!(library.call("shelf", "").await.unwrap().text(), "drill, ladder, saw");
}
