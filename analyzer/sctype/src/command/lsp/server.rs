//! The message loop. It takes in all that has arrived before it analyses, so typing builds no backlog.

use std::{
    collections::HashMap,
    error::Error,
    time::{Duration, Instant},
};

use lsp_server::{Connection, ErrorCode, Message, Response};
use lsp_types::{
    CodeActionRequest, DidChangeTextDocumentNotification, DidChangeWatchedFilesNotification,
    DidChangeWorkspaceFoldersNotification, DidCloseTextDocumentNotification, DidOpenTextDocumentNotification,
    HoverRequest, InitializeParams, InlayHintRefreshRequest, InlayHintRequest, LspNotificationMethod,
    LspRequestMethod, MessageType, Notification, PublishDiagnosticsNotification, PublishDiagnosticsParams,
    RegistrationRequest, Request, ShowMessageNotification, ShowMessageParams, TextDocumentContentChangeEvent,
    Uri, WorkspaceFolders,
};
use serde_json::{Value, json};

use super::{answers, diagnostics, workspace::Workspace};

/// How often sctype.toml is looked at. Many editors cannot watch files for a server.
const POLL: Duration = Duration::from_millis(500);
/// The reader hands over one message at a time, and needs this long to come back with the next.
const GAP: Duration = Duration::from_millis(1);
const WATCHED: &str = "**/{*.sol,*_types.txt,*_ftypes.txt,sctype.toml,foundry.toml,remappings.txt}";

pub struct Server {
    connection: Connection,
    workspace: Workspace,
    /// What the editor shows now.
    published: HashMap<Uri, PublishDiagnosticsParams>,
    refreshes_hints: bool,
    watches_files: bool,
    requests_sent: i32,
}

impl Server {
    pub fn new(connection: Connection, parameters: InitializeParams) -> Self {
        #[expect(deprecated, reason = "older editors send only the root")]
        let mut folders = Vec::from_iter(parameters.root_uri);
        if let Some(WorkspaceFolders::WorkspaceFolderList(list)) =
            parameters.workspace_folders_initialize_params.workspace_folders
        {
            folders.extend(list.into_iter().map(|folder| folder.uri));
        }
        let able = parameters.capabilities.workspace.unwrap_or_default();
        Self {
            connection,
            workspace: Workspace::new(&folders),
            published: HashMap::new(),
            refreshes_hints: able.inlay_hint.and_then(|it| it.refresh_support) == Some(true),
            watches_files: able.did_change_watched_files.and_then(|it| it.dynamic_registration) == Some(true),
            requests_sent: 0,
        }
    }

    /// Runs until the editor leaves, and says whether it asked for a shutdown first.
    pub fn serve(mut self) -> bool {
        if self.watches_files {
            let method = DidChangeWatchedFilesNotification::METHOD.as_str();
            let watchers = json!({ "watchers": [{ "globPattern": WATCHED }] });
            let registration = json!({ "id": "files", "method": method, "registerOptions": watchers });
            self.ask::<RegistrationRequest>(json!({ "registrations": [registration] }));
        }
        let (mut is_shut_down, mut next_poll) = (false, Instant::now() + POLL);
        while let Some(batch) = self.receive(next_poll) {
            let last_edit = batch.iter().rposition(is_edit);
            for (index, message) in batch.into_iter().enumerate() {
                match message {
                    Message::Notification(notification) if notification.method == "exit" => {
                        return is_shut_down;
                    }
                    Message::Notification(notification) => self.take_notice(notification),
                    Message::Request(request) => {
                        let answer = if is_shut_down {
                            Err((ErrorCode::InvalidRequest, "the server is shut down".to_owned()))
                        } else if request.method == "shutdown" {
                            is_shut_down = true;
                            Ok(Value::Null)
                        } else if last_edit.is_some_and(|edit| index < edit) {
                            Err((ErrorCode::ContentModified, "the text has changed".to_owned()))
                        } else {
                            self.answer(&request.method, request.params)
                        };
                        self.send(match answer {
                            Ok(result) => Response::new_ok(request.id, result),
                            Err((code, message)) => Response::new_err(request.id, code as i32, message),
                        });
                    }
                    Message::Response(_) => {}
                }
            }
            if Instant::now() >= next_poll {
                self.workspace.poll();
                next_poll = Instant::now() + POLL;
            }
            if !is_shut_down {
                self.refresh();
            }
        }
        is_shut_down
    }

    /// The next messages, or none at the deadline. Absent once the editor has gone.
    fn receive(&self, deadline: Instant) -> Option<Vec<Message>> {
        let receiver = &self.connection.receiver;
        match receiver.recv_deadline(deadline) {
            Ok(first) => {
                Some(std::iter::successors(Some(first), |_| receiver.recv_timeout(GAP).ok()).collect())
            }
            Err(error) => error.is_timeout().then(Vec::new),
        }
    }

    fn take_notice(&mut self, lsp_server::Notification { method, params }: lsp_server::Notification) {
        if let Err(error) = self.update(&method, params) {
            self.warn(format!("cannot follow {method}: {error}"));
        }
    }

    fn update(&mut self, method: &str, parameters: Value) -> Result<(), Box<dyn Error>> {
        match method.into() {
            LspNotificationMethod::TextDocumentDidOpen => {
                let document = read::<DidOpenTextDocumentNotification>(parameters)?.text_document;
                self.workspace.set_text(document.uri, document.version, document.text);
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let mut change = read::<DidChangeTextDocumentNotification>(parameters)?;
                let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                    change.content_changes.pop()
                else {
                    return Err("the editor must send the whole text".into());
                };
                let document = change.text_document;
                self.workspace.set_text(document.text_document_identifier.uri, document.version, whole.text);
            }
            LspNotificationMethod::TextDocumentDidClose => {
                self.workspace
                    .close(&read::<DidCloseTextDocumentNotification>(parameters)?.text_document.uri);
            }
            LspNotificationMethod::WorkspaceDidChangeWorkspaceFolders => {
                let event = read::<DidChangeWorkspaceFoldersNotification>(parameters)?.event;
                event.removed.iter().for_each(|folder| self.workspace.remove_folder(&folder.uri));
                event.added.iter().for_each(|folder| self.workspace.add_folder(&folder.uri));
            }
            LspNotificationMethod::TextDocumentDidSave
            | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => {
                self.workspace.invalidate();
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, parameters: Value) -> Answer {
        self.refresh();
        let workspace = &self.workspace;
        match method.into() {
            LspRequestMethod::TextDocumentHover => {
                call::<HoverRequest>(workspace, parameters, answers::hover)
            }
            LspRequestMethod::TextDocumentInlayHint => {
                call::<InlayHintRequest>(workspace, parameters, answers::hints)
            }
            LspRequestMethod::TextDocumentCodeAction => {
                call::<CodeActionRequest>(workspace, parameters, answers::fixes)
            }
            _ => Err((ErrorCode::MethodNotFound, format!("sctype does not serve {method}"))),
        }
    }

    /// Analyses what has changed, and tells the editor.
    fn refresh(&mut self) {
        let Some(failures) = self.workspace.analyze() else { return };
        failures.into_iter().for_each(|failure| self.warn(failure));
        let current = diagnostics::by_file(&self.workspace).into_iter().map(|(uri, diagnostics)| {
            (
                uri.clone(),
                PublishDiagnosticsParams { version: self.workspace.version(&uri), uri, diagnostics },
            )
        });
        let current = current.collect();
        let before = std::mem::replace(&mut self.published, current);
        // Clearing comes first, because a file that was just opened or closed may go by two spellings.
        let cleared = before.keys().filter(|uri| !self.published.contains_key(uri));
        let cleared = cleared.map(|uri| PublishDiagnosticsParams {
            uri: uri.clone(),
            version: None,
            diagnostics: Vec::new(),
        });
        let changed = self.published.values().filter(|now| before.get(&now.uri) != Some(now));
        cleared.chain(changed.cloned()).for_each(|file| self.tell::<PublishDiagnosticsNotification>(file));
        // An edit to one file may change the types in another.
        if self.refreshes_hints {
            self.ask::<InlayHintRefreshRequest>(Value::Null);
        }
    }

    fn warn(&self, message: String) {
        let message = format!("sctype: {message}");
        self.tell::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Warning, message });
    }

    fn tell<N: Notification>(&self, parameters: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.into(), parameters));
    }

    fn ask<R: Request>(&mut self, parameters: Value) {
        self.requests_sent += 1;
        self.send(lsp_server::Request::new(self.requests_sent.into(), R::METHOD.into(), parameters));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the loop ends at its next read.
        _ = self.connection.sender.send(message.into());
    }
}

type Answer = Result<Value, (ErrorCode, String)>;

fn call<R: Request>(
    workspace: &Workspace,
    parameters: Value,
    handler: fn(&Workspace, R::Params) -> R::Result,
) -> Answer {
    let parameters =
        serde_json::from_value(parameters).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    Ok(json!(handler(workspace, parameters)))
}

fn read<N: Notification>(parameters: Value) -> serde_json::Result<N::Params> {
    serde_json::from_value(parameters)
}

fn is_edit(message: &Message) -> bool {
    matches!(message, Message::Notification(it) if it.method == DidChangeTextDocumentNotification::METHOD.as_str())
}
