//! Serves `dist/` to this computer alone.

use std::fs::File;
use std::io::Read;
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use tiny_http::{HTTPVersion, Header, Request, Response};

pub(crate) struct Server {
    http: tiny_http::Server,
    base: &'static str,
}

impl Server {
    /// Port 0 takes any free one. `base` begins and ends with a slash.
    pub(crate) fn bind(port: u16, base: &'static str) -> Result<Self> {
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| anyhow!("cannot listen on port {port} ({error}); choose another with --port"))?;
        Ok(Self { http, base })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}{}", self.http.server_addr(), self.base)
    }

    pub(crate) fn run(self) {
        for request in self.http.incoming_requests() {
            let path = file_for(self.base, request.url());
            // A browser that is slow to take one file must not hold up the others.
            std::thread::spawn(move || respond(request, path));
        }
    }
}

fn respond(request: Request, path: Option<PathBuf>) -> std::io::Result<()> {
    let Some((Ok(file), path)) = path.filter(|path| path.is_file()).map(|path| (File::open(&path), path)) else {
        return send(request, Response::from_string("Not found").with_status_code(404));
    };
    // Stamped files never change.
    let stamped = path.to_string_lossy().contains("assets-");
    let caching = if stamped { "max-age=31536000, immutable" } else { "no-cache" };
    let mut response = Response::from_file(file);
    for (name, value) in [("Content-Type", media_type(&path)), ("Cache-Control", caching)] {
        if let Ok(header) = Header::from_bytes(name, value) {
            response.add_header(header);
        }
    }
    send(request, response)
}

/// Answers in HTTP/1.0, after which the browser hangs up. In a burst of connections tiny_http queues some behind the
/// others, where they would wait for as long as those were kept alive.
fn send(request: Request, response: Response<impl Read>) -> std::io::Result<()> {
    let is_head = *request.method() == tiny_http::Method::Head;
    let mut connection = request.into_writer();
    response.raw_print(&mut connection, HTTPVersion(1, 0), &[], is_head, None)?;
    connection.flush()
}

fn file_for(base: &str, url: &str) -> Option<PathBuf> {
    let path = url.split('?').next()?;
    let relative = Path::new(path.strip_prefix(base)?);
    let stays_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    let file = Path::new("dist").join(relative);
    stays_inside.then(|| if path.ends_with('/') { file.join("index.html") } else { file })
}

fn media_type(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_map_to_files_inside_the_site() {
        assert_eq!(file_for("/a/", "/a/?embed"), Some("dist/index.html".into()));
        assert_eq!(file_for("/a/", "/a/b/c.js"), Some("dist/b/c.js".into()));
        for outside in ["/b/c.js", "/a/../Cargo.toml", "/a//Cargo.toml"] {
            assert_eq!(file_for("/a/", outside), None, "{outside}");
        }
    }
}
