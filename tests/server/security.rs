//! Every operation, on every binding, for every kind of scheme and of caller.

use std::sync::atomic::{AtomicUsize, Ordering};

use a2a_card::server::{Call, Caller, Credential, Reply, Server, Service};
use a2a_card::{Card, manifest};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use crate::agent::{ann, desk, start};
use crate::client::*;
use crate::kept::Kept as _;

struct Vault(&'static AtomicUsize);

/// A card with every kind of scheme, for each list of requirements.
macro_rules! vaults {
    ($($module:ident: $($requirements:meta),*;)*) => {$(
        /// Keeps things.
        #[manifest(
            name = "Vault",
            interface(url = "https://vault.example/rpc"),
            interface(url = "https://vault.example/rest", protocol_binding = "HTTP+JSON"),
            interface(url = "https://vault.example/v0", protocol_version = "0.3"),
            capabilities(streaming, push_notifications, extended_agent_card),
            security_scheme(name = "header", api_key(location = "header", name = "X-Key")),
            security_scheme(name = "query", api_key(location = "query", name = "key")),
            security_scheme(name = "cookie", api_key(location = "cookie", name = "key")),
            security_scheme(name = "basic", http(scheme = "Basic")),
            security_scheme(name = "bearer", http(scheme = "Bearer")),
            security_scheme(name = "oauth", oauth2(client_credentials(
                token_url = "https://id.example/token", scopes("use" = "Use"),
            ))),
            security_scheme(name = "oidc", open_id_connect(url = "https://id.example/openid")),
            security_scheme(name = "mtls", mtls),
            $($requirements,)*
            skills(Vault::keep),
        )]
        mod $module {}
    )*};
}

vaults! {
    any_one: security("header" = ["use"]), security("query" = ["use"]),
        security("cookie" = ["use"]), security("basic" = ["use"]), security("oauth" = ["use"]),
        security("oidc" = ["use"]), security("mtls" = ["use"]);
    bearer: security("bearer" = ["use"]);
    both: security("oauth" = ["use"], "header" = []);
}

impl Vault {
    /// Says who calls.
    #[a2a_card::skill(tags = ["test"], dispatch)]
    fn keep(&self, call: &Call) -> Reply {
        self.0.fetch_add(1, Ordering::Relaxed);
        Reply::ask(call.caller().unwrap().id())
    }
}

/// A secret is `SCHEME.ID` or `SCHEME.ID.SCOPE`.
async fn identify(credential: Credential) -> Option<Caller> {
    let secret = match credential.scheme() {
        "mtls" => credential.request().headers.get("X-Certificate")?.to_str().ok()?,
        "basic" => credential.secret().strip_prefix("user:")?,
        _ => credential.secret(),
    };
    assert!(!format!("{credential:?}").contains(secret));
    let mut words = secret.split('.');
    words.next().filter(|scheme| *scheme == credential.scheme())?;
    Some(Caller::new(words.next()?).scopes(words))
}

fn presenting(client: &Client, scheme: &str, secret: &str) -> Client {
    let basic = BASE64_STANDARD.encode(format!("user:{secret}"));
    match scheme {
        "header" => client.with("X-Key", secret),
        "query" => client.with("?key", &secret.replace('.', "%2E")),
        "cookie" => client.with("Cookie", &format!("monkey=1; key={secret}; keys=2")),
        "basic" => client.with("Authorization", &format!("Basic {basic}")),
        "mtls" => client.with("X-Certificate", secret),
        _ => client.with("Authorization", &format!("bearer {secret}")),
    }
}

fn vault(card: Card) -> (&'static AtomicUsize, Service) {
    let runs = Box::leak(Box::default());
    let server = Server::new(card).with(Vault(runs)).authenticate(identify);
    (runs, server.kept().push().build().unwrap())
}

/// Each operation, its parameters, and whether it names the task. The owner can do them in order.
fn operations(task: &Value) -> Vec<(&'static str, Value, bool)> {
    let mut referring = text("", "hi");
    referring["message"]["referenceTaskIds"] = json!([task["id"]]);
    let config = json!({"taskId": task["id"], "id": "c"});
    // It is deleted before the task has another event.
    let new_config = json!({"taskId": task["id"], "id": "c", "url": "http://127.0.0.1:1/hook"});
    vec![
        ("SendMessage", text("", "hi"), false),
        ("SendStreamingMessage", text("", "hi"), false),
        ("ListTasks", json!({}), false),
        ("GetExtendedAgentCard", json!({}), false),
        ("GetTask", id_of(task), true),
        ("SubscribeToTask", id_of(task), true),
        ("SendMessage", referring, false),
        ("CreateTaskPushNotificationConfig", new_config, true),
        ("GetTaskPushNotificationConfig", config.clone(), true),
        ("ListTaskPushNotificationConfigs", json!({"taskId": task["id"]}), true),
        ("DeleteTaskPushNotificationConfig", config, true),
        ("SendMessage", continuing(task, "more"), true),
        ("SendStreamingMessage", continuing(task, "more"), true),
        ("CancelTask", id_of(task), true),
    ]
}

/// `needed` are the schemes of one requirement, of which the first needs the scope.
async fn hold_to_the_table(card: Card, needed: &[&str], unneeded: &str, binding: Binding) {
    let (runs, service) = vault(card);
    let nobody = Client::new(&service, binding);
    let caller = |id: &str| {
        let present =
            |client, scheme: &&str| presenting(&client, scheme, &format!("{scheme}.{id}"));
        needed.iter().fold(nobody.clone(), present)
    };
    let (owner, other) = (caller("ann.use"), caller("bob.use"));
    let task = owner.ask("", "hi").await;
    assert_eq!(said(&task), "ann");
    let mut operations = operations(&task);

    let mut refused = vec![
        (nobody.clone(), 401),
        (presenting(&nobody, needed[0], "wrong.ann.use"), 401),
        (presenting(&nobody, unneeded, &format!("{unneeded}.ann.use")), 401),
        (caller("ann"), 403),
    ];
    if let [first, _, ..] = needed {
        refused.push((presenting(&nobody, first, &format!("{first}.ann.use")), 401));
    }
    for (client, status) in refused {
        for (method, params, _) in &operations {
            let mut answer = client.open(method, params.clone()).await;
            assert_eq!(answer.status, status, "{needed:?} {binding:?} {method}");
            let is_bearer = ["bearer", "oauth", "oidc"].contains(&needed[0]);
            assert_eq!(answer.headers.contains_key("WWW-Authenticate"), status == 401 || is_bearer);
            assert!(!answer.next().await.unwrap().unwrap_err().1.contains(".ann"));
        }
    }
    assert_eq!(runs.load(Ordering::Relaxed), 1);

    if binding == Binding::Old {
        for (method, params, _) in operations.iter().filter(|(method, ..)| method.contains("Push"))
        {
            assert_eq!(code(owner.call(method, params.clone()).await), NO_PUSH);
        }
        operations.retain(|(method, ..)| !method.contains("Push") && *method != "ListTasks");
    }
    let unknown = json!({"id": "00000000-0000-4000-8000-000000000000"});
    let ids = [&task, &unknown].map(|task| task["id"].as_str().unwrap());
    for (method, params, names_task) in &operations {
        let outcome = other.call(method, params.clone()).await;
        if *names_task {
            let params = serde_json::from_str(&params.to_string().replace(ids[0], ids[1])).unwrap();
            let (code, message) = other.call(method, params).await.unwrap_err();
            assert_eq!(outcome, Err((TASK_NOT_FOUND, message.replace(ids[1], ids[0]))), "{method}");
            assert_eq!(code, TASK_NOT_FOUND);
        } else {
            // A reference is only repeated, as one to an unknown task is.
            let mut result = outcome.unwrap();
            result.pointer_mut("/history/0/referenceTaskIds").map(Value::take);
            assert!(!result.to_string().contains(ids[0]), "{method}");
        }
    }
    for (method, params, _) in operations {
        let mut answer = owner.open(method, params).await;
        let result = answer.next().await.unwrap();
        let result = result.unwrap_or_else(|error| panic!("{binding:?} {method}: {error:?}"));
        assert!(!result.to_string().contains("owner"), "{result}");
        if method == "SendStreamingMessage" {
            assert_eq!(answer.rest().await, ["ann"]);
        }
    }
}

#[tokio::test]
async fn only_the_right_caller_gets_through() {
    for binding in BINDINGS {
        for scheme in ["header", "query", "cookie", "basic", "oauth", "oidc", "mtls"] {
            hold_to_the_table(any_one::CARD, &[scheme], "bearer", binding).await;
        }
        hold_to_the_table(bearer::CARD, &["bearer"], "oauth", binding).await;
        hold_to_the_table(both::CARD, &["oauth", "header"], "cookie", binding).await;
    }
}

#[tokio::test]
async fn the_challenge_names_the_schemes_that_would_do() {
    let mut answer =
        Client::new(&vault(both::CARD).1, Binding::Rpc).open("ListTasks", json!({})).await;
    assert_eq!(answer.headers["Connection"], "close");
    let message = answer.next().await.unwrap().unwrap_err().1;
    assert_eq!(message, "this needs credentials for `oauth` and `header`");
    let challenges = Vec::from_iter(answer.headers.get_all("WWW-Authenticate"));
    assert_eq!(challenges, [r#"ApiKey realm="header""#, r#"Bearer realm="oauth""#]);
}

#[tokio::test]
async fn a_bearer_challenge_says_what_is_wrong_with_the_token() {
    let (_, ann) = start(Binding::Rpc);
    let challenges = async |client: Client| {
        let headers = client.open("SendMessage", text("open", "")).await.headers;
        Vec::from_iter(headers.get_all("WWW-Authenticate").into_iter().cloned())
    };
    let (key, staff) = (r#"ApiKey realm="key""#, r#"Bearer realm="staff""#);
    let invalid = format!(r#"{staff}, error="invalid_token""#);
    assert_eq!(challenges(ann.with("Authorization", "Bearer guess")).await, [key, &invalid]);
    assert_eq!(challenges(ann.with("X-Key", "guess")).await, [key, staff]);
    let lacking = format!(r#"{staff}, error="insufficient_scope", scope="open""#);
    assert_eq!(challenges(ann.with("Authorization", "Bearer secret-sam")).await, [&lacking]);
}

#[tokio::test]
async fn a_skills_requirements_hold_too_and_on_each_turn() {
    for binding in BINDINGS {
        let (desk, ann) = start(binding);
        let staff = |token| ann.with("Authorization", &format!("Bearer secret-{token}"));
        assert_eq!(code(ann.send(text("open", "hi")).await), 401);
        assert_eq!(code(staff("sam").send(text("open", "hi")).await), 403);
        // A scope counts for its own scheme alone.
        let scoped_key = Client::new(&ann.service, binding).with("X-Key", "secret-ann+open");
        let scoped_key = scoped_key.with("Authorization", "Bearer secret-sam");
        assert_eq!(code(scoped_key.send(text("open", "hi")).await), 403);
        let lister =
            self::ann(&ann.service, Binding::Rpc).with("Authorization", "Bearer secret-sam");
        assert_eq!((desk.runs(), lister.list().await.len()), (0, 0));

        let task = staff("sam+open").ask("open", "hi").await;
        assert_eq!(code(staff("sam").send(continuing(&task, "yes")).await), 403);
        assert_eq!(code(ann.send(continuing(&task, "yes")).await), TASK_NOT_FOUND);
        assert_eq!(said(&staff("sam+open").send(continuing(&task, "yes")).await.unwrap()), "sam");
    }
}

#[tokio::test]
async fn a_bad_credential_is_refused_even_where_none_is_required() {
    for binding in BINDINGS {
        let nobody = Client::new(&desk().1.kept().build().unwrap(), binding);
        let ann = nobody.with("X-Key", "secret-ann");
        for refused in [
            nobody.with("X-Key", "guess"),
            nobody.with("Authorization", "Bearer guess"),
            ann.with("Authorization", "Bearer guess"),
            ann.with("X-Key", "secret-bob"),
        ] {
            assert_eq!(code(refused.send(text("echo", "hi")).await), 401);
        }
        for anonymous in [nobody.with("X-Key", ""), nobody.with("Authorization", "Basic YTpi")] {
            assert_eq!(said(&anonymous.ask("echo", "hi").await), "hi");
            assert_eq!(code(anonymous.call("GetExtendedAgentCard", json!({})).await), 401);
        }
        let failing = nobody.with("X-Key", "secret-panic").send(text("echo", "hi")).await;
        assert_eq!(failing, Err((500, "Internal error".into())));
    }
}

#[tokio::test]
async fn a_task_needs_every_pair_that_made_it() {
    let nobody = Client::new(&desk().1.kept().build().unwrap(), Binding::Rpc);
    let key = nobody.with("X-Key", "secret-ann");
    let token = nobody.with("Authorization", "Bearer secret-ann");
    let clients = [nobody, key.clone(), token, key.with("Authorization", "Bearer secret-ann")];
    let mut tasks = Vec::new();
    for client in &clients {
        tasks.push(client.ask("echo", "hi").await);
    }
    for (client, reached) in clients.iter().zip([&[0][..], &[0, 1], &[0, 2], &[0, 1, 2, 3]]) {
        let listed = client.list().await;
        for (index, task) in tasks.iter().enumerate() {
            assert_eq!(client.get(task).await.is_ok(), reached.contains(&index));
            let is_listed = listed.iter().any(|listed| listed["id"] == task["id"]);
            assert_eq!(is_listed, index > 0 && reached.contains(&index));
        }
    }
}

#[tokio::test]
async fn what_a_web_page_can_post_is_refused() {
    let (desk, ann) = start(Binding::Rpc);
    let call =
        json!({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": text("echo", "")});
    let forms = ["text/plain", "text/plain; application/json", "multipart/form-data", ""];
    for kind in forms {
        assert_eq!(ann.raw("POST", "/rpc", kind, call.to_string()).await.status, 415, "{kind}");
        let sent = text("echo", "").to_string();
        assert_ne!(ann.raw("POST", "/rest/message:send", kind, sent).await.status, 200);
    }
    assert_eq!(desk.runs(), 0);
    for kind in ["Application/JSON; charset=utf-8", "application/a2a+json"] {
        assert_eq!(ann.raw("POST", "/rpc", kind, call.to_string()).await.status, 200);
    }
    assert_eq!(desk.runs(), 2);
}
