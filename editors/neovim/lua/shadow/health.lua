local M = {}

local function check_program(command)
  if type(command) ~= 'table' then
    return vim.health.info('The server is started by a function of your own.')
  end
  if vim.fn.executable(command[1]) == 0 then
    return vim.health.error(command[1] .. ' is not a program.', 'Install shadow-ls, and run `shadow-ls setup neovim`.')
  end
  local result = vim.system({ command[1], '--version' }, { text = true }):wait()
  if result.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error(command[1] .. ' does not start: ' .. vim.trim(result.stderr))
  end
end

function M.check()
  vim.health.start('shadow-ls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('This Neovim is too old.', 'Install 0.11 or later.')
  end
  check_program(vim.lsp.config.shadow.cmd)

  local client = vim.lsp.get_clients({ name = 'shadow' })[1]
  if client then
    vim.health.ok(('The server is running, on %d buffer(s).'):format(vim.tbl_count(client.attached_buffers)))
  else
    vim.health.info('The server is not running; it starts with the first file, or with :Shadow.')
  end

  local root = vim.fs.root(vim.fn.getcwd(), '.shadow')
  if root then
    vim.health.ok('Notes are in ' .. root .. '/.shadow')
  else
    vim.health.info('There is no .shadow/ here yet; the first note makes one.')
  end
  vim.health.info('`shadow-ls doctor` checks git, the sandbox and coding agents.')
end

return M
