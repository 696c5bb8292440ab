-- Run by neovim_test.go, in a copy of testdata/editor: nvim --headless --clean -l test.lua aglsp.lua
vim.cmd("filetype on")
dofile(arg[1])

local function await(what, holds)
  if not vim.wait(60000, holds, 10) then
    error("timed out waiting for " .. what .. "; diagnostics: " .. vim.inspect(vim.diagnostic.get()))
  end
end

local function open_at(file, text)
  vim.cmd.edit(file)
  await("the server to attach to " .. file, function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, text .. " is not in " .. file)
  return vim.api.nvim_get_current_buf()
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  return assert(client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), 60000)).result
end

local questions = 0
vim.lsp.handlers["window/showMessageRequest"] = function(_, params)
  questions = questions + 1
  return params.actions[1]
end

local hooks = open_at(".agents/hooks.json", "PreToolUs")
await("the finding", function() return #vim.diagnostic.get(hooks) > 0 end)
local found = vim.diagnostic.get(hooks)
assert(#found == 1 and found[1].code == "hook-event-unknown" and found[1].source == "aglint", vim.inspect(found))
assert(found[1].lnum == 2 and found[1].col == 5 and found[1].end_col == 14, vim.inspect(found))

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await("the quick fix to clear the finding", function() return #vim.diagnostic.get(hooks) == 0 end)
assert(vim.fn.getline(3) == '    "PreToolUse": [', vim.fn.getline(3))

-- Unsaved text is checked, and a column after wide characters is exact.
vim.api.nvim_buf_set_lines(hooks, 1, 1, false, { '  "🛡 守卫": {"Stpo": []},' })
await("the finding in unsaved text", function() return #vim.diagnostic.get(hooks) > 0 end)
found = vim.diagnostic.get(hooks)[1]
assert(vim.fn.getline(2):sub(found.col + 1, found.end_col) == "Stpo", vim.inspect(found))
vim.api.nvim_buf_set_lines(hooks, 1, 2, false, {})
assert(questions == 0, "the server asked to run hooks before any save")
vim.cmd("silent write")

open_at(".agents/hooks.json", "run_command")
local completion = ask("textDocument/completion")
assert(vim.iter(completion.items or completion):any(function(item) return item.label == "read_file" end), vim.inspect(completion))

open_at(".agents/plugins/garden/sidecars/patrol/sidecar.json", "CRON_TZ")
local hover = ask("textDocument/hover").contents.value
assert(hover:find("06:20") and hover:find("Next runs"), hover)

await("the question whether to run hooks", function() return questions == 1 end)
vim.cmd("AglintTry npm publish")
await("the report on a call", function() return vim.fn.search("Verdict: refused", "cnw") > 0 end)
vim.cmd("Aglint saveCase")
await("the saved case", function() return vim.fn.search("expect: {decision: deny}", "cnw") > 0 end)

open_at(".agents/hooks/gate.sh", "case")
vim.api.nvim_buf_set_lines(0, 0, -1, false, { "cat >/dev/null", "printf '\\173\\175'" })
vim.cmd("silent write")
await("the contract failure", function()
  return vim.iter(vim.diagnostic.get(hooks)):any(function(d) return d.message:find("aglint simulate") ~= nil end)
end)
assert(questions == 1, "the server asked more than once")

local client = vim.lsp.get_clients()[1]
client:stop()
await("a clean shutdown", function() return client:is_stopped() end)
