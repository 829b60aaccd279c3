//! `ptx-isa lsp`: the Language Server Protocol, over standard input and output.
//!
//! No other module knows the protocol. This one turns its messages into questions for a
//! [`Workspace`].

mod convert;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionOptions, Diagnostic, DocumentSymbolResponse, HoverProviderCapability, Location,
    OneOf, PublishDiagnosticsParams, ServerCapabilities, TextDocumentPositionParams,
    TextDocumentSyncKind, TextDocumentSyncOptions, TextEdit, Uri,
};
use ptx_isel_dsl::Place;
use serde_json::{Value, json};

use crate::Outcome;
use crate::workspace::{Point, Workspace};

/// Diagnostics wait for a pause this long, so that quick typing does not queue up checks.
const PAUSE: Duration = Duration::from_millis(50);

type Fallible<T> = Result<T, Box<dyn Error>>;

pub fn run() -> Outcome {
    let (connection, threads) = Connection::stdio();
    let result = serve(connection).and_then(|()| Ok(threads.join()?));
    result.map(|()| String::new()).map_err(|error| format!("error: {error}\n"))
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        ..Default::default()
    };
    let trigger_characters = Some(vec![".".into(), "$".into()]);
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}

fn serve(connection: Connection) -> Fallible<()> {
    let (id, _) = connection.initialize_start()?;
    let info = json!({ "name": "ptx-isa", "version": env!("CARGO_PKG_VERSION") });
    connection
        .initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": info }))?;

    let mut server = Server::default();
    loop {
        let message = if server.is_stale {
            connection.receiver.recv_timeout(PAUSE).ok()
        } else {
            Some(connection.receiver.recv().map_err(|_| "the editor left without a `shutdown`")?)
        };
        match message {
            None => {
                server.diagnostics().into_iter().try_for_each(|one| connection.sender.send(one))?
            }
            Some(Message::Request(request)) if connection.handle_shutdown(&request)? => {
                return Ok(());
            }
            Some(Message::Request(request)) => {
                connection.sender.send(server.answer(request).into())?
            }
            Some(Message::Notification(notice)) => {
                if let Err(error) = server.notice(notice) {
                    eprintln!("error: malformed notification: {error}");
                }
            }
            Some(Message::Response(_)) => {}
        }
    }
}

/// An open file, as the editor knows it.
struct Document {
    uri: Uri,
    version: i32,
}

#[derive(Default)]
struct Server {
    workspace: Workspace,
    documents: BTreeMap<PathBuf, Document>,
    /// The files that the editor shows diagnostics for.
    marked: BTreeMap<PathBuf, Uri>,
    /// Something has changed since they were sent.
    is_stale: bool,
}

impl Server {
    fn notice(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        fn parse<N: notification::Notification>(params: Value) -> serde_json::Result<N::Params> {
            serde_json::from_value(params)
        }
        match &*method {
            notification::DidOpenTextDocument::METHOD => {
                let opened = parse::<notification::DidOpenTextDocument>(params)?.text_document;
                self.workspace.refresh();
                self.set(Document { uri: opened.uri, version: opened.version }, opened.text);
            }
            notification::DidChangeTextDocument::METHOD => {
                let mut params = parse::<notification::DidChangeTextDocument>(params)?;
                let Some(change) = params.content_changes.pop() else { return Ok(()) };
                let changed = params.text_document;
                self.set(Document { uri: changed.uri, version: changed.version }, change.text);
            }
            notification::DidCloseTextDocument::METHOD => {
                let closed = parse::<notification::DidCloseTextDocument>(params)?.text_document;
                let path = convert::path(&closed.uri);
                self.workspace.close(&path);
                self.documents.remove(&path);
            }
            notification::DidChangeWatchedFiles::METHOD => self.workspace.refresh(),
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    fn set(&mut self, document: Document, text: String) {
        let path = convert::path(&document.uri);
        self.workspace.set(&path, text);
        self.documents.insert(path, document);
    }

    /// For every open file, and for the others that have or had any.
    fn diagnostics(&mut self) -> Vec<Message> {
        self.is_stale = false;
        let mut findings = self.workspace.findings();
        let mut files = std::mem::take(&mut self.marked);
        let current = findings.keys().chain(self.documents.keys());
        files.extend(current.filter_map(|path| Some((path.clone(), self.uri(path)?))));
        let mut messages = Vec::new();
        for (path, uri) in files {
            let found = findings.remove(&path).unwrap_or_default();
            let convert = |one| convert::diagnostic(one, |place| self.location(place));
            let diagnostics: Vec<Diagnostic> = found.iter().map(convert).collect();
            let version = self.documents.get(&path).map(|document| document.version);
            self.marked.extend((!found.is_empty()).then(|| (path, uri.clone())));
            let params = PublishDiagnosticsParams { uri, diagnostics, version };
            let method = notification::PublishDiagnostics::METHOD;
            messages.push(Notification::new(method.into(), params).into());
        }
        messages
    }

    fn answer(&self, request: Request) -> Response {
        let workspace = &self.workspace;
        match &*request.method {
            request::GotoDefinition::METHOD => {
                reply::<request::GotoDefinition>(request, |params| {
                    let (path, point) = cursor(&params.text_document_position_params);
                    Some(self.locations(&workspace.definitions(&path, point)).into())
                })
            }
            request::References::METHOD => reply::<request::References>(request, |params| {
                let (path, point) = cursor(&params.text_document_position);
                let with_declaration = params.context.include_declaration;
                Some(self.locations(&workspace.references(&path, point, with_declaration)))
            }),
            request::HoverRequest::METHOD => reply::<request::HoverRequest>(request, |params| {
                let (path, point) = cursor(&params.text_document_position_params);
                workspace.hover(&path, point).map(convert::hover)
            }),
            request::Completion::METHOD => reply::<request::Completion>(request, |params| {
                let (path, point) = cursor(&params.text_document_position);
                let completions = workspace.completions(&path, point).into_iter().enumerate();
                Some(completions.map(convert::completion).collect::<Vec<_>>().into())
            }),
            request::Formatting::METHOD => reply::<request::Formatting>(request, |params| {
                self.format(&convert::path(&params.text_document.uri))
            }),
            request::DocumentSymbolRequest::METHOD => {
                reply::<request::DocumentSymbolRequest>(request, |params| {
                    let symbols = workspace.declarations(&convert::path(&params.text_document.uri));
                    Some(DocumentSymbolResponse::Nested(
                        symbols.into_iter().map(convert::symbol).collect(),
                    ))
                })
            }
            unknown => {
                let message = format!("`{unknown}` is not supported");
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
            }
        }
    }

    /// `None` if there is a syntax error, which the diagnostics show.
    fn format(&self, path: &Path) -> Option<Vec<TextEdit>> {
        let text = self.workspace.text(path)?;
        let formatted = ptx_isel_dsl::format(path, text).ok()?;
        Some(convert::edit(text, &formatted).into_iter().collect())
    }

    fn uri(&self, path: &Path) -> Option<Uri> {
        let open = self.documents.get(path).map(|document| document.uri.clone());
        open.or_else(|| convert::uri(path))
    }

    fn location(&self, place: &Place) -> Option<Location> {
        Some(Location { uri: self.uri(&place.path)?, range: convert::range(place) })
    }

    fn locations(&self, places: &[Place]) -> Vec<Location> {
        places.iter().filter_map(|place| self.location(place)).collect()
    }
}

fn cursor(at: &TextDocumentPositionParams) -> (PathBuf, Point) {
    (convert::path(&at.text_document.uri), (at.position.line, at.position.character))
}

fn reply<R: request::Request>(
    Request { id, params, .. }: Request,
    answer: impl FnOnce(R::Params) -> R::Result,
) -> Response {
    match serde_json::from_value(params) {
        Ok(params) => Response::new_ok(id, answer(params)),
        Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}
