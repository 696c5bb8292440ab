-- Neovim 0.11 or later. Copy this into your init.lua.
vim.lsp.config("aglsp", {
  cmd = { "aglsp" },
  -- The scripts' file types are here so that saving one reruns its hook's checks.
  filetypes = { "json", "jsonc", "markdown", "yaml", "python", "sh", "bash", "javascript", "typescript", "ps1" },
  root_markers = { ".agents", ".agent", "_agents", "_agent", ".git" },
  init_options = { runHooks = "ask" },
})
vim.lsp.enable("aglsp")
