//! Which file an agent's card goes to, whichever targets were built.

use std::path::{Path, PathBuf};

use super::drift;
use crate::io::failure::{Failure, Outcome};
use crate::io::files;
use crate::io::paths::shown;
use crate::project::agent::{Agent, distinct};
use crate::project::built::Built;
use crate::project::job::Job;
use crate::project::settings::example_path;

pub fn path(built: &Built, agent: &Agent, extended: bool) -> Outcome<PathBuf> {
    let Job { package, settings, .. } = built.job;
    let (manifest, slug) = (package.manifest_path.as_std_path(), agent.slug.as_str());
    if let Some(example) = &agent.example {
        let beside = built.agents.iter().filter(|other| other.example == agent.example);
        let has_several = distinct(beside).len() > 1;
        return Ok(example_path(manifest, example, has_several.then_some(slug), extended));
    }
    let plain = distinct(&built.plain);
    let has_several = plain.len() > 1 || (!built.is_whole && files_show_several(built.job, agent)?);
    let path = settings.path(manifest, has_several.then_some(slug), extended);

    // A namesake in a target that was left out has as much right to the file.
    let namesakes = Vec::from_iter(plain.into_iter().filter(|other| other.slug == slug));
    match namesakes.as_slice() {
        [one, other, ..] if namesakes.iter().any(|namesake| !built.agents.contains(namesake)) => {
            Err(clash(one, other, &path))
        }
        _ => Ok(path),
    }
}

/// Whether the agent's public card goes to `path`, with or without other agents beside it.
pub fn is_public(built: &Built, agent: &Agent, path: &Path) -> bool {
    let Job { package, settings, .. } = built.job;
    let own = |slug| settings.path(package.manifest_path.as_std_path(), slug, false);
    [None, Some(agent.slug.as_str())].into_iter().any(|slug| files::is_same(&own(slug), path))
}

/// All that there is to go by when another of the package's targets does not build.
fn files_show_several(Job { package, settings, .. }: &Job, agent: &Agent) -> Outcome<bool> {
    let manifest = package.manifest_path.as_std_path();
    let shared = drift::stored(&settings.path(manifest, None, false))?;
    let owner = shared.as_ref().and_then(|stored| stored.root.as_ref().ok()?.text_at("name"));
    Ok(owner.is_some_and(|owner| owner != agent.name)
        || settings.path(manifest, Some(&agent.slug), false).exists())
}

pub fn clash(one: &Agent, other: &Agent, path: &Path) -> Failure {
    let help = "choose one with `--agent NAME` or `-p`, give `--out` a folder, or give each its own name or `out`";
    Failure::unable(format!("{one} and {other} would both be written to {}", shown(path)), help)
}
