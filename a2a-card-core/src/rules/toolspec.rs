//! An MCP server's `toolspec.json`: the result of `tools/list`.

use super::schema::Kind::*;
use super::schema::{Presence, Role, Shape, explicit, implicit, required};
use super::v1_0::NOTE;

const SCHEMA_EXAMPLE: &str = r#"{"type": "object"}"#;

pub const TOOL_LIST: Shape = Shape::of(
    "tool list",
    &[
        required("tools", List(&Object(&TOOL)), r#"[{"name": "…", "description": "…"}]"#)
            .with(Presence::Present),
        // MCP requires these three since its release of 2026-07-28, but older servers lack them.
        explicit("resultType", Text, r#""complete""#),
        explicit("ttlMs", Count, "300000"),
        explicit("cacheScope", Choice(&["public", "private"]), r#""public""#),
        implicit("nextCursor", Text, r#""…""#),
        explicit("_meta", Struct, "{}"),
    ],
)
.in_role(Role::Mcp);

const TOOL: Shape = Shape::of(
    "tool",
    &[
        required("name", SkillId, r#""track_parcel""#),
        implicit("title", Text, r#""Track parcel""#),
        NOTE,
        // MCP requires it, but Google's registry documents tool lists without it.
        explicit("inputSchema", Object(&INPUT_SCHEMA), SCHEMA_EXAMPLE),
        explicit("outputSchema", Struct, SCHEMA_EXAMPLE),
        explicit("annotations", Struct, r#"{"readOnlyHint": true}"#),
        explicit("execution", Struct, "{}"),
        implicit("icons", List(&Struct), r#"[{"src": "https://…"}]"#),
        explicit("_meta", Struct, "{}"),
    ],
)
.in_role(Role::Mcp);

const INPUT_SCHEMA: Shape =
    Shape::of("input schema", &[required("type", Choice(&["object"]), r#""object""#)])
        .in_role(Role::Open);
