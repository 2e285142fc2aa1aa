//! Messages on standard input and output.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Error, Result, anyhow};
use lsp_server::{Message, Notification};
use lsp_types::{LogMessageParams, MessageType};

const LENGTH_HEADER: &str = "content-length:";
/// Room for a file of the largest size that Wadi reads, escaped as JSON.
const MAX_MESSAGE_BYTES: u64 = 64 << 20;

/// The next message, or why it is malformed. There is none at the end of the input.
///
/// The library's own reader loses its place after a bad header. This one looks for the next `Content-Length`.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message>>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (line.rsplit_once(LENGTH_HEADER), length) {
            (Some((_, number)), _) => length = number.trim().parse().ok().filter(|it| *it <= MAX_MESSAGE_BYTES),
            (None, Some(length)) if line.trim().is_empty() => {
                let mut body = Vec::new();
                input.take(length).read_to_end(&mut body)?;
                // The parser's own words could quote a secret from the message.
                let message = serde_json::from_slice(&body).ok();
                return Ok(Some(message.context("a message was ignored, since it is not valid JSON-RPC")));
            }
            (None, None) if line.trim().is_empty() => {
                return Ok(Some(Err(anyhow!("a message was ignored, since it has no usable Content-Length"))));
            }
            _ => {}
        }
    }
}

/// An editor that no longer listens also closes the input, which ends the server.
pub(super) fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

pub(super) fn log(error: Error) {
    let params = LogMessageParams { typ: MessageType::WARNING, message: format!("{error:#}") };
    send(Notification::new("window/logMessage".into(), params));
}
