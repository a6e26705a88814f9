-- The server's configuration. Change it with vim.lsp.config('shadow', { ... }).
local ui = require('shadow.ui')

local function program()
  local here = vim.fs.normalize(debug.getinfo(1, 'S').source:sub(2))
  local beside = here:gsub('/editors/neovim/lsp/shadow%.lua$', '/bin/shadow-ls')
  local is_on_path = vim.fn.executable('shadow-ls') == 1
  return vim.g.shadow_program or ((is_on_path or vim.fn.executable(beside) == 0) and 'shadow-ls' or beside)
end

return {
  cmd = { program(), 'serve' },
  root_dir = function(buffer, on_dir)
    -- Neovim stacks hovers in the order in which their servers started, and the language's own belongs on top.
    vim.schedule_wrap(on_dir)(require('shadow').root_of(buffer))
  end,
  -- One server finds the shadow of each file by itself, and a draft must reach the server that opened it.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  -- The server cuts its messages short for a plain Neovim, which this plugin has no need of.
  before_init = function(params)
    params.clientInfo.name = 'shadow.nvim'
  end,
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    ui.end_progress(client_id)
  end),
  handlers = {
    ['window/showMessage'] = ui.show_message,
    ['window/showDocument'] = ui.show_document,
    ['shadow/input'] = ui.input,
  },
}
