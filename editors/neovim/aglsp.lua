-- Neovim 0.11 or later. Copy this into your init.lua.
vim.lsp.config("aglsp", {
  cmd = { "aglsp" },
  -- The scripts' file types are here so that saving one reruns its hook's checks.
  filetypes = { "json", "jsonc", "markdown", "yaml", "python", "sh", "bash", "javascript", "typescript", "ps1" },
  root_markers = { ".agents", ".agent", "_agents", "_agent", ".git" },
  init_options = { runHooks = "ask" },
})
vim.lsp.enable("aglsp")

-- :AglintTry git push   shows what the hooks answer to a command.
-- :Aglint fix           runs one of the server's commands: saveCase, showLoaded, "new guard no-push" and so on.
local function execute(name, arguments)
  local client = vim.lsp.get_clients({ name = "aglsp" })[1]
  if not client then
    return vim.notify("aglsp is not running: open a file of the workspace first", vim.log.levels.WARN)
  end
  client:request("workspace/executeCommand", { command = "aglint." .. name, arguments = arguments })
end
vim.api.nvim_create_user_command("AglintTry", function(typed) execute("tryCall", { typed.args }) end, { nargs = "+" })
vim.api.nvim_create_user_command("Aglint", function(typed) execute(table.remove(typed.fargs, 1), typed.fargs) end, { nargs = "+" })
