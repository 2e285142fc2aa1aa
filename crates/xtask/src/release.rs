//! Makes a release of the files in `dist/`, by adding the policy, the stamp and the service worker.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::shell::{files_under, run};
use crate::tools::npm_command;

/// In each page rather than in a header, so that it holds on any static host.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'";
const CHARSET: &str = r#"<meta charset="utf-8" />"#;
const ESBUILD: &str = "esbuild --bundle --minify --entry-names=[name] --log-level=warning";

pub(crate) fn bundle(arguments: &str, folder: &str) -> Result<()> {
    run(&mut npm_command(&format!("{ESBUILD} {arguments} --outdir={folder}")))
}

pub(crate) fn finish() -> Result<()> {
    let dist = Path::new("dist");
    // The assets' folder is named after the site's contents, so that no cache can mix the files of two releases.
    let mut hasher = DefaultHasher::new();
    POLICY.hash(&mut hasher);
    for file in files_under(dist)? {
        (fs::read(&file)?, file).hash(&mut hasher);
    }
    let release = format!("assets-{:016x}", hasher.finish());
    fs::rename(dist.join("assets"), dist.join(&release))?;

    let mut paths = Vec::new();
    for file in files_under(dist)? {
        if file.extension().is_some_and(|extension| extension == "html") {
            fs::write(&file, finish_page(&fs::read_to_string(&file)?, &release)?)?;
        }
        paths.push(file.strip_prefix(dist)?.to_string_lossy().replace('\\', "/"));
    }
    let facts = format!("--define:RELEASE={release:?} --define:FILES={:?}", paths.join(","));
    bundle(&format!("web/offline/service-worker.ts {facts}"), "dist")
}

fn finish_page(html: &str, release: &str) -> Result<String> {
    ensure!(html.contains(CHARSET), "a page lacks {CHARSET}, after which its policy goes");
    let policy = format!("{CHARSET}\n    <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\" />");
    Ok(html.replacen(CHARSET, &policy, 1).replace("\"assets/", &format!("\"{release}/")))
}
