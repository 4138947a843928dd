"""What rust-analyzer offers and shows at `$0`, inside the attributes."""

import shutil
import unittest
from pathlib import Path

from analyzer import Analyzer

ROOT = Path(__file__).resolve().parents[2]
SKILL_KEYS = {"id", "name", "description", "tags", "examples", "input_modes", "security", "allow"}
HANDLERS = """
use a2a_card::{manifest, skill};

pub mod billing {
    /// Refunds.
    #[a2a_card::skill(tags = ["a"])]
    pub async fn refund(order: u8) -> u8 { order }
}

/// Quotes.
#[skill(tags = ["a"])]
pub fn quote() {}

pub struct Desk;

impl Desk {
    /// Weighs.
    #[skill(tags = ["a"])]
    pub fn weigh(&self) {}
}
"""
NAMED = 'name = "Desk", interface(url = "https://a.example")'


def skill(keys):
    return f"{HANDLERS}/// Tracks.\n#[skill({keys})]\npub fn track() {{}}\n"


def method(keys):
    return f"{HANDLERS}impl Desk {{\n/// Tracks.\n#[skill({keys})]\npub fn track(&self) {{}}\n}}\n"


def manifest(keys, skill_keys='tags = ["a"]', block="impl Desk"):
    handler = f"/// Tracks.\n#[a2a_card::skill({skill_keys})]\npub fn track() {{}}"
    return f"{HANDLERS}/// A desk.\n#[manifest({keys})]\n{block} {{\n{handler}\n}}\n"


def in_impl(keys):
    return manifest(NAMED, keys)


def in_module(keys):
    return manifest(NAMED, keys, "pub mod desk")


class Editor(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        crate = ROOT / "target" / "editor" / "agent"
        (crate / "src").mkdir(parents=True, exist_ok=True)
        (crate / "src" / "lib.rs").write_text("")
        (crate / "Cargo.toml").write_text(
            "[workspace]\n[package]\nname = 'agent'\nversion = '1.0.0'\nedition = '2024'\n"
            f"[dependencies]\na2a-card.path = '{ROOT}'\n"
        )
        shutil.copy(ROOT / "Cargo.lock", crate)
        cls.analyzer = Analyzer(crate)
        cls.addClassCleanup(cls.analyzer.close)

    def offers(self, source):
        return set(self.analyzer.completions(source))

    def test_a_skill_offers_its_keys_wherever_it_is(self):
        for place in [skill, method, in_impl, in_module]:
            for keys in ["$0", "ta$0", 'tags = ["a"], $0', 'ex$0, tags = ["a"]', "$0, extended"]:
                with self.subTest(place=place.__name__, keys=keys):
                    offers = self.offers(place(keys))
                    self.assertLessEqual(SKILL_KEYS, offers)
                    self.assertFalse(offers & {"interface", "quote", "Desk"})

    def test_a_manifest_offers_its_keys(self):
        for keys in ["$0", "inter$0", f"{NAMED}, $0", f"cap$0, {NAMED}"]:
            for block in ["impl Desk", "pub mod desk"]:
                with self.subTest(keys=keys, block=block):
                    offers = self.offers(manifest(keys, block=block))
                    self.assertLessEqual({"name", "interface", "capabilities", "skills"}, offers)
                    self.assertNotIn("tags", offers)

    def test_a_group_offers_its_own_keys_alone(self):
        for keys, expected in [
            ("interface($0)", "url protocol_binding protocol_version tenant"),
            ("capabilities(streaming, pu$0)", "streaming push_notifications extended_agent_card"),
            ("provider($0)", "organization url"),
            ('security_scheme(name = "a", http($0))', "scheme bearer_format"),
            ("security_scheme(oauth2(client_credentials(to$0)))", "token_url refresh_url scopes"),
        ]:
            with self.subTest(keys=keys):
                self.assertEqual(self.offers(manifest(f"{NAMED}, {keys}")), set(expected.split()))

    def test_skills_offers_handlers_without_a_call(self):
        for paths, handler in [
            ("$0", "quote"),
            ("qu$0", "quote"),
            ("quote, billing::$0", "refund"),
            ("billing::re$0, quote", "refund"),
            ("Desk::$0", "weigh"),
            ("Self::we$0", "weigh"),
        ]:
            with self.subTest(paths=paths):
                offers = self.analyzer.completions(manifest(f"{NAMED}, skills({paths})"))
                self.assertEqual(offers.get(handler), handler)

    def test_a_value_still_offers_consts(self):
        source = skill("tags = WO$0") + 'const WORDS: &[&str] = &["a"];'
        self.assertIn("WORDS", self.offers(source))

    def test_hovering_a_key_shows_its_sentence(self):
        tags = "The words that registries find this skill by."
        for source, sentence in [
            *((place('ta$0gs = ["a"]'), tags) for place in [skill, method, in_impl, in_module]),
            (skill('tags = ["a"], cra$0te = a2a_card'), "renamed or re-exported"),
            (manifest(NAMED.replace("name", "na$0me")), "The agent's name, for people."),
            (manifest(NAMED.replace("url", "u$0rl")), "The production URL"),
            (manifest(f"{NAMED}, capabilities(stream$0ing)"), "stream a task's updates"),
            (manifest(f"{NAMED}, ski$0lls(quote)"), "Handlers from outside this block"),
            (manifest(f"{NAMED}, skills(billing::ref$0und)"), "Refunds."),
        ]:
            with self.subTest(sentence=sentence):
                self.assertIn(sentence, self.analyzer.hover(source))

    def test_the_hints_raise_no_diagnostic_in_a_sound_agent(self):
        keys = f"{NAMED}, capabilities(streaming), skills(quote, billing::refund, Self::weigh)"
        self.assertEqual(self.analyzer.diagnostics(manifest(keys)), [])

    def test_a_mistake_is_shown_as_it_is_typed(self):
        messages = self.analyzer.diagnostics(skill("tags = []"))
        self.assertEqual(len(messages), 1, messages)
        self.assertIn("[missing-tags]", messages[0])
