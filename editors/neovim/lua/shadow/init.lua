local M = {}

--- The folder that a buffer's project starts in.
function M.root_of(buffer)
  return vim.fs.root(buffer, { '.shadow', '.git' }) or vim.fn.getcwd()
end

--- What the server is working on, for a status line; empty while it is idle.
function M.status()
  return require('shadow.ui').status()
end

--- Attaches the server to a buffer, and gives its client. It may still be starting.
function M.attach(buffer)
  local config = vim.deepcopy(vim.lsp.config.shadow)
  config.root_dir = M.root_of(buffer)
  local is_file = vim.bo[buffer].buftype == '' and vim.api.nvim_buf_get_name(buffer) ~= ''
  local id = vim.lsp.start(config, { bufnr = buffer, attach = is_file, reuse_client = config.reuse_client })
  return id and vim.lsp.get_client_by_id(id)
end

--- Neovim shows no diagnostic's text by default, and a note is its text.
local function show_text(client)
  local own = vim.diagnostic.config()
  if vim.g.shadow_virtual_text ~= false and not own.virtual_text and not own.virtual_lines then
    local namespace = vim.lsp.diagnostic.get_namespace(client.id)
    -- One mark for a line, however many notes it has.
    local function prefix(_, index, total)
      return index == total and (total > 1 and '■ (' .. total .. ')' or '■') or ''
    end
    vim.diagnostic.config({ virtual_text = { prefix = prefix }, severity_sort = true }, namespace)
  end
end

local function on_ours(group, event, callback)
  vim.api.nvim_create_autocmd(event, {
    group = group,
    callback = function(args)
      local client = vim.lsp.get_client_by_id(args.data.client_id)
      if client and client.name == 'shadow' then
        callback(client, args.data)
      end
    end,
  })
end

function M.start()
  local group = vim.api.nvim_create_augroup('shadow', {})
  on_ours(group, 'LspAttach', show_text)
  on_ours(group, 'LspProgress', function(client, data)
    require('shadow.ui').show_progress(client.id, data.params)
  end)
  if vim.g.shadow_autostart == false then
    return
  end
  vim.lsp.enable('shadow')
  -- vim.lsp.enable passes over a file of no known type, which can have notes all the same.
  vim.api.nvim_create_autocmd('BufReadPost', {
    group = group,
    callback = vim.schedule_wrap(function(args)
      local is_plain = vim.api.nvim_buf_is_loaded(args.buf) and vim.bo[args.buf].filetype == ''
      local is_wanted = (not vim.lsp.is_enabled or vim.lsp.is_enabled('shadow')) and not vim.lsp.config.shadow.filetypes
      if is_plain and is_wanted and vim.fs.root(args.buf, '.shadow') then
        M.attach(args.buf)
      end
    end),
  })
end

return M
