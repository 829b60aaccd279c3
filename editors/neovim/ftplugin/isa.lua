vim.bo.commentstring = "// %s"
vim.bo.comments = ":///,://"
vim.bo.expandtab = true
vim.bo.shiftwidth = 4
vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
vim.bo.tagfunc = "v:lua.vim.lsp.tagfunc"

-- One server works out which description each file belongs to.
local running = vim.g.ptx_isa_client and vim.lsp.get_client_by_id(vim.g.ptx_isa_client)
if not running then
  local start = vim.lsp.start or vim.lsp.start_client
  vim.g.ptx_isa_client = start({ name = "ptx-isa", cmd = { vim.g.ptx_isa or "ptx-isa", "lsp" } })
end
if vim.g.ptx_isa_client then
  vim.lsp.buf_attach_client(0, vim.g.ptx_isa_client)
end
