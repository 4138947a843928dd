use a2a_card::client::{Client, ErrorKind};
use a2a_card::server::{Caller, Credential};

async fn identify(credential: Credential) -> Option<Caller> {
    (credential.secret() == "test-token").then(|| Caller::new("staff"))
}

async fn scribe() -> Client {
    Client::to(crate::server().authenticate(identify).build().unwrap()).await.unwrap()
}

#[tokio::test]
async fn a_number_is_written_and_read_back() {
    let scribe = scribe().await;
    let numeral = scribe.call("write-numeral", &1994).await.unwrap();
    assert_eq!(numeral.text(), "MCMXCIV");
    let number = scribe.call("read-numeral", numeral.text()).await.unwrap();
    assert_eq!(number.json::<u16>().unwrap(), 1994);
}

#[tokio::test]
async fn zero_has_no_numeral() {
    let error = scribe().await.call("write-numeral", &0).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failed);
    assert!(error.to_string().contains("from 1 to 3999"));
}

#[tokio::test]
async fn a_text_finds_its_skill_or_is_told_what_to_send() {
    let scribe = scribe().await;
    assert_eq!(scribe.say("XIV").await.unwrap().text(), "14");
    let error = scribe.say("What is the time?").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Rejected);
    assert!(error.to_string().contains("write-numeral"));
}

#[tokio::test]
async fn counting_asks_how_far_and_streams() {
    let scribe = scribe().await;
    let asking = scribe.call("count", "please").await.unwrap();
    assert_eq!(asking.question(), Some("How far?"));

    let mut pieces = Vec::new();
    scribe.reply(&asking, &2).on_piece(|piece| pieces.push(piece.to_owned())).await.unwrap();
    assert_eq!(pieces, ["I ", "II ", "done"]);
}

#[tokio::test]
async fn only_staff_can_add() {
    let scribe = scribe().await;
    let error = scribe.call("add-numerals", "XIX + IV").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);

    let staff = scribe.credential("staff", "test-token");
    assert_eq!(staff.call("add-numerals", "XIX + IV").await.unwrap().text(), "XXIII");
}
