//! `sctype lsp`: the conversation with an editor.
//!
//! `workspace` holds the open documents and the analysis of each project, `diagnostics` and `answers`
//! put an analysis in the protocol's terms, and `position` and `uri` convert places.

mod answers;
mod diagnostics;
mod position;
mod server;
mod uri;
mod workspace;

use std::error::Error;

use clap::Args;
use lsp_server::{Connection, ProtocolError};
use lsp_types::{
    InitializeParams, InitializeResult, ServerCapabilities, ServerInfo, TextDocumentSyncKind,
    TextDocumentSyncOptions, WorkspaceFoldersServerCapabilities, WorkspaceOptions,
};

use super::output::{Finished, Output, Status};

#[derive(Args)]
pub struct Arguments {
    /// Some editors pass this. There is no other transport
    #[arg(long)]
    stdio: bool,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let (connection, threads) = Connection::stdio();
        let was_shut_down = match converse(connection) {
            Err(error) if error.downcast_ref().is_some_and(ProtocolError::channel_is_disconnected) => {
                // The reader knows why, if it was sent something that is no message.
                threads.join()?;
                return Err(
                    "standard input ended before `initialize`; an editor should run `sctype lsp`".into()
                );
            }
            finished => finished?,
        };
        threads.join()?;
        // The protocol asks for 1 after an exit without a shutdown.
        Ok(Output {
            text: String::new(),
            status: if was_shut_down { Status::Clean } else { Status::Findings },
        })
    }
}

fn converse(connection: Connection) -> Result<bool, Box<dyn Error>> {
    let (id, parameters) = connection.initialize_start()?;
    let parameters: InitializeParams = serde_json::from_value(parameters)?;
    connection.initialize_finish(id, serde_json::to_value(greeting())?)?;
    Ok(server::Server::new(connection, parameters).serve())
}

fn greeting() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let folders = WorkspaceFoldersServerCapabilities::new(Some(true), Some(true.into()));
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            inlay_hint_provider: Some(true.into()),
            code_action_provider: Some(true.into()),
            workspace: Some(WorkspaceOptions::new(Some(folders), None, None)),
            ..Default::default()
        },
        server_info: Some(ServerInfo {
            name: "sctype".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}
