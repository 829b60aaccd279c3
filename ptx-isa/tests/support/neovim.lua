-- Edits a file through the shipped set-up, and prints what Neovim makes of the server's answers.

local PATIENCE_MS = 120000

---@param label string
---@param text string|integer
local function say(label, text)
  io.stdout:write(label, ": ", text, "\n")
end

---@param what string
---@param is_done fun(): boolean
local function wait_for(what, is_done)
  assert(vim.wait(PATIENCE_MS, is_done, 20), "no " .. what)
end

---@param text string
local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(text) > 0, "no " .. text)
end

---@param method string
---@param extra table?
---@return table
local function ask(method, extra)
  local cursor = vim.lsp.util.make_position_params(0, "utf-16")
  local params = vim.tbl_extend("force", cursor, extra or {})
  local answers = vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE_MS)
  local _, answer = next(assert(answers))
  return answer.result
end

local function edit()
  vim.cmd("edit my.isa")
  wait_for("diagnostics", function() return #vim.diagnostic.get(0) > 0 end)
  local mistake = vim.diagnostic.get(0)[1]
  local line = vim.fn.getline(mistake.lnum + 1)
  say("marked", line:sub(mistake.col + 1, mistake.end_col))
  say("highlight", vim.fn.synIDattr(vim.fn.synID(mistake.lnum + 1, 1, 1), "name"))

  go_to("hasSM8\\>")
  for _, item in ipairs(ask("completion")) do
    if item.label == "hasSM80" then
      vim.cmd("normal! ciw" .. item.label)
    end
  end
  wait_for("end to the diagnostics", function() return #vim.diagnostic.get(0) == 0 end)

  go_to("TWICE")
  say("hover", ask("hover").contents.value)
  go_to("value")
  say("references", #ask("references", { context = { includeDeclaration = true } }))

  local format = vim.lsp.buf.format or function(options)
    vim.lsp.buf.formatting_sync(nil, options.timeout_ms)
  end
  format({ timeout_ms = PATIENCE_MS })
  vim.cmd("silent write")

  go_to("hasSM80")
  vim.lsp.buf.definition()
  wait_for("jump", function() return vim.fn.expand("%:t") ~= "my.isa" end)
  say("definition", vim.fn.expand("%:t") .. " " .. vim.fn.getline("."))
end

local is_fine, failure = pcall(edit)
if not is_fine then
  say("failure", failure)
end
vim.cmd(is_fine and "qall!" or "cquit")
