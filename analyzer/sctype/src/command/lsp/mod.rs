//! `sctype lsp`: the conversation with an editor.
//!
//! `workspace` holds the open documents and the analysis of each project, `diagnostics` and `answers`
//! put an analysis in the protocol's terms, and `position` converts places.

mod answers;
mod diagnostics;
mod position;
mod server;
mod workspace;

use clap::Args;
use lsp_server::Connection;
use lsp_types::{
    InitializeParams, InitializeResult, ServerCapabilities, ServerInfo, TextDocumentSyncKind,
    TextDocumentSyncOptions,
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
        let (id, parameters) = connection.initialize_start()?;
        let parameters: InitializeParams = serde_json::from_value(parameters)?;
        connection.initialize_finish(id, serde_json::to_value(greeting())?)?;
        let was_shut_down = server::Server::new(connection, parameters).serve()?;
        threads.join()?;
        // The protocol asks for 1 after an exit without a shutdown.
        Ok(Output {
            text: String::new(),
            status: if was_shut_down { Status::Clean } else { Status::Findings },
        })
    }
}

fn greeting() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            inlay_hint_provider: Some(true.into()),
            code_action_provider: Some(true.into()),
            ..Default::default()
        },
        server_info: Some(ServerInfo {
            name: "sctype".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}
