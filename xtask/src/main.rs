//! `cargo a2a-card`, and this workspace's `cargo xtask card`.

fn main() -> std::process::ExitCode {
    a2a_card_xtask::main()
}
