-- Waits for the problem, takes its fix as a person would, waits until the problem is gone, and saves.
local patience = 120000
local client = vim.lsp.start_client({ name = "wadi", cmd = { vim.env.WADI, "lsp" }, root_dir = vim.fn.getcwd() })
vim.lsp.buf_attach_client(0, client)
assert(vim.wait(patience, function() return #vim.diagnostic.get(0) == 1 end), "no problem is shown")

local problem = vim.diagnostic.get(0)[1]
vim.api.nvim_win_set_cursor(0, { problem.lnum + 1, problem.col })
assert(vim.fn.expand("<cword>") == "toUper", "the problem is at the wrong place")

vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
vim.lsp.buf.code_action()
assert(vim.wait(patience, function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end), "the problem stays")
vim.cmd("wq")
