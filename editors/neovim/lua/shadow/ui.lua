-- Shows the server's messages, progress and pages without ever stopping for "Press ENTER".
local M = {}

local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN, vim.log.levels.INFO }
local HIGHLIGHTS = { 'ErrorMsg', 'WarningMsg' }
-- In between, a move of the cursor closes it.
local FLOAT_MS = { least = 1500, most = 15000 }

local running = {}
local is_progress_shown = false
local float

local function fit(text)
  local width = vim.v.echospace - 1
  if vim.fn.strdisplaywidth(text) <= width then
    return text
  end
  text = vim.fn.strcharpart(text, 0, width)
  while vim.fn.strdisplaywidth(text) >= width and text ~= '' do
    text = vim.fn.strcharpart(text, 0, vim.fn.strchars(text) - 1)
  end
  return text .. '…'
end

local function close(window)
  if window and vim.api.nvim_win_is_valid(window) then
    pcall(vim.api.nvim_win_close, window, true)
  end
end

local function show_float(text)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, { text })
  vim.bo[buffer].bufhidden = 'wipe'
  local window = vim.api.nvim_open_win(buffer, false, {
    relative = 'editor',
    anchor = 'SE',
    row = vim.o.lines - vim.o.cmdheight - 1,
    col = vim.o.columns,
    width = math.max(math.min(72, vim.o.columns - 4), 1),
    height = 1,
    style = 'minimal',
    border = 'rounded',
    title = ' shadow ',
    focusable = false,
  })
  vim.wo[window].wrap, vim.wo[window].linebreak = true, true
  vim.api.nvim_win_set_height(window, math.min(vim.api.nvim_win_text_height(window, {}).all, 12))
  local function hide()
    close(window)
  end
  vim.defer_fn(hide, FLOAT_MS.most)
  vim.defer_fn(function()
    vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI' }, { once = true, callback = hide })
  end, FLOAT_MS.least)
  return window
end

function M.show_message(_, params)
  is_progress_shown = false
  close(float)
  -- A command may have changed open files, as applying a fix does.
  vim.cmd('silent! checktime')
  local is_stock = debug.getinfo(vim.notify, 'S').source:match('vim/_[%w_/]*editor') ~= nil
  if not is_stock or #vim.api.nvim_list_uis() == 0 then
    vim.notify(params.message, LEVELS[params.type], { title = 'shadow' })
    return
  end
  local line = fit(params.message)
  vim.api.nvim_echo({ { line, HIGHLIGHTS[params.type] } }, true, {})
  -- In Insert mode the mode's name covers the message.
  if line ~= params.message or vim.api.nvim_get_mode().mode ~= 'n' then
    local is_shown, window = pcall(show_float, params.message)
    float = is_shown and window or nil
  end
end

function M.status()
  local parts = {}
  for _, work in pairs(running) do
    table.insert(parts, work.title .. (work.message and ': ' .. work.message or '…'))
  end
  table.sort(parts)
  return table.concat(parts, '; ')
end

local function draw_progress()
  vim.cmd.redrawstatus()
  local status = M.status()
  if vim.g.shadow_progress ~= false and vim.api.nvim_get_mode().mode == 'n' and (status ~= '' or is_progress_shown) then
    vim.api.nvim_echo({ { fit(status) } }, false, {})
    is_progress_shown = status ~= ''
  end
end

function M.show_progress(client_id, params)
  local value, before = params.value, running[params.token] or {}
  local work = { title = value.title or before.title, message = value.message, client_id = client_id }
  running[params.token] = value.kind ~= 'end' and work or nil
  draw_progress()
end

--- A server that has died sends no end, and the next one shows the same dreams anew.
function M.end_progress(client_id)
  for token, work in pairs(running) do
    if work.client_id == client_id then
      running[token] = nil
    end
  end
  draw_progress()
end

--- How often the server has asked for text.
M.prompts = 0

--- Answers the server's request for a line of text.
function M.input(_, params)
  M.prompts = M.prompts + 1
  local handler = coroutine.running()
  vim.ui.input({ prompt = ('%s (%s): '):format(params.title, params.hint) }, vim.schedule_wrap(function(text)
    vim.cmd.redraw()
    coroutine.resume(handler, text or vim.NIL)
  end))
  return coroutine.yield()
end

--- Drafts and pages open in a split, so that closing one returns to the code.
function M.show_document(err, params, context)
  local path = not params.external and vim.uri_to_fname(params.uri) or ''
  local kind = path:match('/shadow%-ls/.*/(drafts)/') or path:match('/shadow%-ls/.*/(pages)/')
  if not kind or #vim.fn.win_findbuf(vim.uri_to_bufnr(params.uri)) > 0 then
    return vim.lsp.handlers['window/showDocument'](err, params, context)
  end
  vim.cmd('silent botright ' .. (kind == 'drafts' and '9' or '') .. 'split ' .. vim.fn.fnameescape(path))
  vim.bo.bufhidden, vim.bo.buflisted = 'wipe', false
  vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
  if kind == 'pages' then
    vim.bo.modifiable = false
    vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = true, desc = 'Close this page' })
  end
  return { success = true }
end

return M
