//! Paths as `file:` URIs, by RFC 8089.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::percent_decode_str;
use sctype_report::uri_path;

/// Absent for any other scheme, such as that of a buffer with no name.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let (_, rest) = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(located) => located.split_at(located.find('/')?),
        None => ("", &*rest),
    };
    match host {
        // On Windows, the slash stands before the drive.
        "" | "localhost" => Some(if cfg!(windows) { path.trim_start_matches('/') } else { path }.into()),
        _ => cfg!(windows).then(|| format!("//{host}{path}").into()),
    }
}

pub fn from_path(path: &Path) -> Option<Uri> {
    let path = path.to_str()?;
    if !cfg!(windows) {
        return Some(format!("file://{}", uri_path(path)).into());
    }
    // A canonical path starts with `\\?\C:` or `\\?\UNC\host`.
    let path = path.trim_start_matches(r"\\?\").replace('\\', "/");
    let located = path.strip_prefix("UNC/").map_or_else(|| format!("/{path}"), str::to_owned);
    Some(format!("file://{}", uri_path(&located)).into())
}
