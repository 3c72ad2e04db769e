//! The language server, over its own protocol. `clients/` drives it from a real editor.
#![cfg(unix)]

use std::{
    io::BufReader,
    path::Path,
    process::{Child, ChildStdout, Stdio},
};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::run::{AUCTION, command, project, vault};

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    /// The last that were published for each URI.
    diagnostics: Value,
}

impl Editor {
    /// With no folder open. Also gives the server's capabilities.
    fn start() -> (Self, Value) {
        let mut server =
            command(".".as_ref(), &["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, output, diagnostics: json!({}) };
        let greeting =
            editor.ask("initialize", json!({"processId": null, "rootUri": null, "capabilities": {}}));
        editor.tell("initialized", json!({}));
        (editor, greeting["capabilities"].clone())
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        let message = Message::from(Notification::new(method.into(), parameters));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        let message = Message::from(Request::new(1.into(), method.into(), parameters));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            let message = json!(Message::read(&mut self.output).unwrap().unwrap());
            match message["params"]["uri"].as_str() {
                Some(uri) => self.diagnostics[uri] = message["params"]["diagnostics"].clone(),
                None if message["method"].is_null() => return message["result"].clone(),
                None => {}
            }
        }
    }

    fn open(&mut self, path: &Path) -> String {
        let (uri, text) = (uri(path), std::fs::read_to_string(path).unwrap());
        let document = json!({"uri": uri, "languageId": "solidity", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
        uri
    }

    /// The server publishes before it answers any request.
    fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        self.ask("wait", Value::Null);
        self.diagnostics[uri].as_array().cloned().unwrap_or_default()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

fn uri(path: &Path) -> String {
    format!("file://{}", sctype_report::uri_path(path.canonicalize().unwrap().to_str().unwrap()))
}

#[test]
fn folders_may_come_and_go() {
    let project = project(&[("a b/Open.sol", ""), ("a b/é%.sol", AUCTION)]);
    let folder = project.path().join("a b");
    let (mut editor, capabilities) = Editor::start();
    assert_eq!(capabilities["workspace"]["workspaceFolders"]["changeNotifications"], true);
    editor.open(&folder.join("Open.sol"));

    let (closed, folders) = (uri(&folder) + "/%C3%A9%25.sol", json!([{"uri": uri(&folder), "name": "a"}]));
    assert!(editor.diagnostics(&closed).is_empty());
    editor.tell("workspace/didChangeWorkspaceFolders", json!({"event": {"added": folders, "removed": []}}));
    let standing = &editor.diagnostics(&closed)[0]["data"];
    assert_eq!((&standing["rank"], &standing["confidence"]), (&json!(1), &json!("high")));
    editor.tell("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": folders}}));
    assert!(editor.diagnostics(&closed).is_empty());
}

#[test]
fn a_lone_document_is_inferred_with_its_package() {
    let project = project(&crate::packages::SPREAD);
    let (mut editor, _) = Editor::start();
    let uri = editor.open(&project.path().join("src/Sum.sol"));
    assert_eq!(editor.diagnostics(&uri).len(), 1);
}

#[test]
fn only_the_kinds_of_action_that_are_asked_for_are_offered() {
    let (mut editor, _) = Editor::start();
    let uri = editor.open(&vault().join("src/Vault.sol"));
    let range = editor.diagnostics(&uri)[0]["range"].clone();
    for (only, count) in
        [(Value::Null, 1), (json!(["quickfix"]), 1), (json!(["source.fixAll", "refactor"]), 0)]
    {
        let context = json!({"diagnostics": [], "only": only});
        let parameters = json!({"textDocument": {"uri": uri}, "range": range, "context": context});
        assert_eq!(
            editor.ask("textDocument/codeAction", parameters).as_array().unwrap().len(),
            count,
            "{only}"
        );
    }
}
