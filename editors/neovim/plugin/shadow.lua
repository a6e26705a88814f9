if vim.g.loaded_shadow then
  return
end
vim.g.loaded_shadow = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('shadow-ls needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Shadow', function(call)
  require('shadow.commands').run(call.args)
end, {
  nargs = '*',
  desc = 'Record, correct and look for notes',
  complete = function(lead, line)
    return require('shadow.commands').complete(lead, line)
  end,
})

require('shadow').start()
