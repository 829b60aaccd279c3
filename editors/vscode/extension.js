// @ts-check
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const command = workspace.getConfiguration("ptx-isa").get("path", "ptx-isa");
  const fileEvents = workspace.createFileSystemWatcher("**/*.isa");
  const client = new LanguageClient(
    "ptx-isa",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "isa" }], synchronize: { fileEvents } },
  );
  context.subscriptions.push(fileEvents, client);
  await client.start();
};
