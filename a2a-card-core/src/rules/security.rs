//! Rules that hold security requirements against the declared schemes.

use std::collections::{HashMap, HashSet};

use super::catalog::{LEGACY_FIELD, UNDECLARED_SCHEME, UNDECLARED_SCOPE};
use super::checker::Checker;
use super::finding::quoted;
use super::keys::member_for;
use crate::json::{Member, Node};
use crate::naming::nearest;

pub const DECLARE_SCHEME_HELP: &str =
    "add `security_scheme(name = \"…\", …)` to the manifest, or correct the name";

pub(super) struct Declared<'a> {
    names: HashMap<&'a str, usize>,
    /// By scheme: its scopes, when it has OAuth flows that list them.
    scopes: Vec<Option<HashSet<&'a str>>>,
    /// Kept short, so that a suggestion costs the same on any card.
    suggestions: Vec<&'a str>,
}

impl<'a> Declared<'a> {
    #[inline]
    pub(super) fn new(schemes: &'a [Member]) -> Self {
        let mut declared =
            Self { names: HashMap::new(), scopes: Vec::new(), suggestions: Vec::new() };
        for (index, scheme) in schemes.iter().enumerate() {
            let oauth = scheme.node.get("oauth2SecurityScheme").unwrap_or(&scheme.node);
            let mut scopes = None;
            for flow in oauth.members_at("flows") {
                if let Some(listed) = flow.node.get("scopes").filter(|listed| listed.is_object()) {
                    let scopes = scopes.get_or_insert_with(HashSet::new);
                    for scope in listed.members() {
                        scopes.insert(scope.key.as_str());
                    }
                }
            }
            declared.names.insert(&scheme.key, index);
            declared.scopes.push(scopes);
            if index < 16 && scheme.key.len() < 64 {
                declared.suggestions.push(&scheme.key);
            }
        }
        declared
    }
}

impl Checker<'_> {
    /// Checks the requirements of `owner`, a card or a skill.
    #[inline]
    pub(super) fn requirements(&mut self, owner: &Node, declared: &Declared) {
        if self.is_proto_json() {
            self.alternatives(owner, "securityRequirements", declared);
        }
        if !self.is_proto_json() || self.allows(&LEGACY_FIELD) {
            self.alternatives(owner, "security", declared);
        }
    }

    #[inline]
    fn alternatives(&mut self, owner: &Node, key: &str, declared: &Declared) {
        let Some(list) = member_for(owner, key) else { return };
        let takes_0_3_shape = !self.is_proto_json() || self.allows(&LEGACY_FIELD);
        self.within(&list.key, &mut |checker| {
            checker.each(list.node.items(), &mut |checker, requirement| match requirement
                .get("schemes")
                .filter(|_| checker.is_proto_json())
            {
                Some(schemes) => checker.within("schemes", &mut |checker| {
                    checker.required(schemes.members(), declared);
                }),
                None if takes_0_3_shape => checker.required(requirement.members(), declared),
                None => {}
            });
        });
    }

    #[inline]
    fn required(&mut self, schemes: &[Member], declared: &Declared) {
        for scheme in schemes {
            self.within(
                &scheme.key,
                &mut |checker| match declared.names.get(scheme.key.as_str()) {
                    None => checker.undeclared_scheme(scheme, declared),
                    Some(&index) => match (&declared.scopes[index], scheme.node.get("list")) {
                        (None, _) => {}
                        (Some(known), None) => checker.scopes(&scheme.node, known),
                        (Some(known), Some(list)) => {
                            checker.within("list", &mut |checker| checker.scopes(list, known));
                        }
                    },
                },
            );
        }
    }

    #[inline]
    fn undeclared_scheme(&mut self, scheme: &Member, declared: &Declared) {
        let help = match nearest(&scheme.key, &declared.suggestions) {
            Some(meant) => format!("write {}, which is declared", quoted(meant)),
            None if self.options.attributes => DECLARE_SCHEME_HELP.into(),
            None => "add it to `securitySchemes`, or correct the name".into(),
        };
        let message = format!("the scheme {} is not declared", quoted(&scheme.key));
        self.report(&UNDECLARED_SCHEME, scheme.place, &message, &help);
    }

    #[inline]
    fn scopes(&mut self, asked: &Node, known: &HashSet<&str>) {
        self.each(asked.items(), &mut |checker, scope| {
            if let Some(name) = scope.text().filter(|name| !known.contains(name)) {
                let message = format!("the scheme's flow has no scope {}", quoted(name));
                let help = "add it to the flow's `scopes`, or correct the name";
                checker.report(&UNDECLARED_SCOPE, scope.place, &message, help);
            }
        });
    }
}
