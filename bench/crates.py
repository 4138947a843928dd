"""Generates the crates that are measured."""

import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
CARD = ROOT / "tests" / "fixtures" / "loans.json"

SERDE = 'serde = { version = "1", features = ["derive"] }\nserde_json = "1"\n'
OURS = f"a2a-card.path = '{ROOT}'\n"
SERVER = f"a2a-card = {{ path = '{ROOT}', features = ['server'] }}\n"
CLIENT = f"a2a-card = {{ path = '{ROOT}', features = ['client'] }}\n"
TOKIO = 'tokio = { version = "1", features = ["macros", "net", "rt-multi-thread"] }\n'
# Without its default features, whose TLS alone would take minutes.
SDK = 'a2a-lf = "0.4"\na2a-server-lf = { version = "0.6", default-features = false }\n'
RMCP = 'rmcp = "3"\n'
UTOIPA = 'utoipa = "6"\n'

MANIFEST = (
    '#[a2a_card::manifest(name = "Records", description = "Finds records.", '
    'interface(url = "https://records.example.com"), max_bytes = 1_000_000'
)
RMCP_INPUT = (
    "use rmcp::{handler::server::wrapper::Parameters, schemars};\n"
    "#[derive(serde::Deserialize, schemars::JsonSchema)]\nstruct Input { number: u32 }\n"
)


def write_crate(name: str, dependencies: str, source: str) -> Path:
    """A binary crate that is its own workspace, on this repository's dependency versions."""
    folder = WORK / name
    (folder / "src").mkdir(parents=True, exist_ok=True)
    package = f'[package]\nname = "{name}"\nversion = "1.0.0"\nedition = "2024"\n'
    profile = '[profile.release]\nlto = "fat"\nstrip = true\n'
    manifest = f"{package}[dependencies]\n{SERDE}{dependencies}{profile}[workspace]\n"
    (folder / "Cargo.toml").write_text(manifest)
    (folder / "src" / "main.rs").write_text(f"#![allow(dead_code)]\n{source}")
    shutil.copy(ROOT / "Cargo.lock", folder)
    return folder


def description(index: int) -> str:
    return f"Looks up record {index} by its number and says what state it is in."


def handlers(count: int, attribute: str) -> str:
    """`attribute` may use `{index}`."""
    return "".join(
        f"/// {description(index)}\n{attribute.format(index=index)}\n"
        f"pub fn handler_{index}(request: &str) -> usize {{ request.len() + {index} }}\n"
        for index in range(count)
    )


def names(count: int) -> str:
    return ", ".join(f"handler_{index}" for index in range(count))


def bare(count: int) -> str:
    return handlers(count, "") + 'fn main() { println!("{}", std::hint::black_box("")); }\n'


def with_utoipa(count: int, main: str = "") -> str:
    attribute = (
        '#[utoipa::path(get, path = "/records/{index}", tags = ["records", "lookup"], '
        'responses((status = 200, description = "Where is record {index}?")))]'
    )
    return (
        f"{handlers(count, attribute)}"
        f"#[derive(utoipa::OpenApi)]\n#[openapi(paths({names(count)}))]\nstruct Api;\n"
        f"fn main() {{{main}}}\n"
    )


def with_skills(count: int, style: str = "listed") -> str:
    """Styles: `listed` functions, `collected` in a module, `const-tags`, or `const` throughout."""
    keys = 'tags = ["records", "lookup"], examples = ["Where is record {index}?"]'
    if style == "const-tags":
        keys = keys.replace('["records", "lookup"]', "TAGS")
    if style == "const":
        keys = (
            'id = concat!("handler-", {index}), tags = TAGS, '
            'examples = [concat!("Where is record ", {index}, "?")]'
        )
    skills = handlers(count, f"#[a2a_card::skill({keys})]")
    if style == "collected":
        agent = f"{MANIFEST})]\nmod agent {{\n{skills}}}\nuse agent::CARD;\n"
    else:
        agent = f"{skills}{MANIFEST}, skills({names(count)}), card = CARD)]\nstruct Agent;\n"
    tags = 'const TAGS: &[&str] = &["records", "lookup"];\n'
    return tags + agent + 'fn main() { println!("{}", CARD.json()); }\n'


def methods(count: int, side: str) -> str:
    """Async methods that take a number: `bare`, dispatched as `ours`, or as tools of `rmcp`.

    rmcp takes its input as a struct. All share one, which spares it a derive for each.
    """
    attribute, parameter, block, main = {
        "bare": ("", "number: u32", "", ""),
        "ours": (
            '#[a2a_card::skill(tags = ["records", "lookup"], examples = ["7"])]',
            "number: u32",
            f"{MANIFEST}, dispatch)]",
            "drop(a2a_card::server::Server::new(Agent::CARD).with(Agent).build());",
        ),
        "rmcp": (
            "#[rmcp::tool]",
            "Parameters(Input { number }): Parameters<Input>",
            RMCP_INPUT + "#[rmcp::tool_router]",
            "drop(Agent::tool_router());",
        ),
    }[side]
    items = "".join(
        f"/// {description(index)}\n{attribute}\n"
        f"async fn handler_{index}(&self, {parameter}) -> String {{\n"
        f"    (number + {index}).to_string()\n}}\n"
        for index in range(count)
    )
    return f"struct Agent;\n{block}\nimpl Agent {{\n{items}}}\nfn main() {{ {main} }}\n"
